package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.catalog.ExactSummary;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The row groups of one version of a table, in order, as zones. Immutable. */
final class RowGroupList implements Zones {
    private final List<MemoryRowGroup> groups;
    private final int width;

    /** The position of each group's first row, and then the number of rows. */
    private final long[] firstRows;

    RowGroupList(List<MemoryRowGroup> groups, int width) {
        this.groups = groups;
        this.width = width;
        firstRows = new long[groups.size() + 1];
        for (int i = 0; i < groups.size(); i++) {
            firstRows[i + 1] = firstRows[i] + groups.get(i).rows();
        }
    }

    List<MemoryRowGroup> all() {
        return groups;
    }

    MemoryRowGroup get(int group) {
        return groups.get(group);
    }

    int width() {
        return width;
    }

    long rows() {
        return firstRows[groups.size()];
    }

    long firstRow(int group) {
        return firstRows[group];
    }

    int groupOf(long position) {
        int found = Arrays.binarySearch(firstRows, position);
        return found >= 0 ? found : -found - 2;
    }

    /** One value, or null if the table is freed. */
    @Nullable
    Scalar value(long position, int field) {
        int group = groupOf(position);
        HeldChunk chunk = groups.get(group).chunk(field);
        if (!chunk.tryPin()) {
            return null;
        }
        try {
            return chunk.get((int) (position - firstRows[group]));
        } finally {
            chunk.unpin();
        }
    }

    /** Gives {@code consumer} one column of the rows from {@code from} up to {@code to}, in dense batches. */
    void read(int field, long from, long to, ChunkWindows windows, BiConsumer<Vector, Selection> consumer) {
        for (long position = from; position < to; ) {
            Checkpoint.tick();
            int group = groupOf(position);
            Selection rows =
                    Selection.first((int) Math.min(Math.min(to, firstRows[group + 1]) - position, Batch.CAPACITY));
            consumer.accept(
                    windows.read(field, groups.get(group).chunk(field), position - firstRows[group], rows), rows);
            position += rows.count();
        }
    }

    /** About how much text the rows from {@code from} up to {@code to} have. */
    long textBytes(long from, long to) {
        long bytes = 0;
        for (int group = groupOf(from); from < to && firstRows[group] < to; group++) {
            long rows = Math.min(to, firstRows[group + 1]) - Math.max(from, firstRows[group]);
            bytes += groups.get(group).textBytes() * rows / groups.get(group).rows();
        }
        return bytes;
    }

    @Override
    public int count() {
        return groups.size();
    }

    /** Nothing is known of a field past the last, which holds positions. */
    @Override
    public Bounds[] bounds(int field) {
        var bounds = new Bounds[groups.size()];
        Arrays.setAll(
                bounds,
                group -> field < width ? groups.get(group).chunk(field).zones().whole() : Bounds.UNKNOWN);
        return bounds;
    }

    @Override
    public boolean mayContain(int group, int field, Scalar value) {
        return field >= width || groups.get(group).mayContain(field, value);
    }

    ExactSummary summary(int field, DataType type) {
        long nulls = groups.stream()
                .mapToLong(group -> group.chunk(field).zones().nullCount())
                .sum();
        List<Range> ranges = Arrays.stream(bounds(field))
                .flatMap(bounds -> bounds.ranges().stream())
                .toList();
        return new ExactSummary(
                extreme(ranges, Range::min, Comparator.naturalOrder(), type),
                extreme(ranges, Range::max, Comparator.reverseOrder(), type),
                rows() - nulls);
    }

    /** Null unless every range has that end. A zero does not tell which sign the aggregate would keep. */
    private static @Nullable Scalar extreme(
            List<Range> ranges, Function<Range, @Nullable Scalar> end, Comparator<Scalar> order, DataType type) {
        Scalar best = Scalar.nullOf(type);
        for (Range range : ranges) {
            Scalar value = end.apply(range);
            if (value == null) {
                return null;
            }
            best = best.isNull() || order.compare(value, best) < 0 ? value : best;
        }
        return !best.isNull() && type.isFloating() && best.asDouble() == 0 ? null : best;
    }
}
