package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.ChunkStatistics;
import dev.sheaf.datasource.parquet.meta.FileColumn;
import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.TableFile;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ExactSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a table's footers say of one field, in the table's type. Immutable. */
public final class FieldBounds {
    /** What it takes besides its bounds. */
    private static final long OWN_BYTES = 190;

    private static final ChunkStatistics UNKNOWN = new ChunkStatistics(Bounds.UNKNOWN, false, false, -1);

    /** A row group's statistics, which have the type that its file stores. */
    private record Stated(ChunkStatistics statistics, DataType type, long rows) {}

    private final Bounds[] bounds;
    private final ExactSummary summary;
    private final long heapBytes;

    private FieldBounds(List<Stated> groups, DataType type) {
        bounds = widen(groups, type);
        summary = new ExactSummary(extreme(groups, type, true), extreme(groups, type, false), count(groups));
        heapBytes =
                OWN_BYTES + Arrays.stream(bounds).mapToLong(Bounds::heapBytes).sum();
    }

    static FieldBounds gather(TableLayout layout, int field) {
        DataType type = layout.fields().get(field).type();
        var groups = new ArrayList<Stated>();
        layout.files().forEach(file -> addFile(file, field, type, groups));
        return new FieldBounds(groups, type);
    }

    /** A field that the file lacks is NULL in every row. */
    private static void addFile(TableFile file, int field, DataType type, List<Stated> groups) {
        Footer footer = file.footer();
        FileColumn column = file.stored(field);
        List<ChunkStatistics> stated = column instanceof LeafColumn leaf ? footer.statistics(leaf) : List.of();
        for (int group = 0; group < footer.rowGroupCount(); group++) {
            long rows = file.liveRows(group);
            if (rows > 0) {
                groups.add(
                        switch (column) {
                            case null ->
                                new Stated(new ChunkStatistics(Bounds.ONLY_NULL, false, false, rows), type, rows);
                            case LeafColumn leaf ->
                                new Stated(
                                        ofLiveRows(stated.get(group), rows, footer.rowCount(group)), leaf.type(), rows);
                            case FileColumn.Constant(var _, Scalar value) ->
                                new Stated(
                                        new ChunkStatistics(Bounds.of(value), true, true, value.isNull() ? rows : 0),
                                        value.type(),
                                        rows);
                            default -> new Stated(UNKNOWN, type, rows);
                        });
            }
        }
    }

    /** Bounds still hold when rows are deleted, but the extremes and the NULLs may have been among those. */
    private static ChunkStatistics ofLiveRows(ChunkStatistics stated, long live, long stored) {
        if (live == stored) {
            return stated;
        }
        long nulls = stated.nullCount() == stored ? live : stated.nullCount() == 0 ? 0 : -1;
        return new ChunkStatistics(stated.bounds(), false, false, nulls);
    }

    /** For each row group that has rows. Nobody writes to the array. */
    Bounds[] bounds() {
        return bounds;
    }

    ExactSummary summary() {
        return summary;
    }

    public long heapBytes() {
        return heapBytes;
    }

    /** Files are widened in runs of one type, since each widening compiles a cast. */
    private static Bounds[] widen(List<Stated> groups, DataType type) {
        Bounds[] bounds =
                groups.stream().map(group -> group.statistics().bounds()).toArray(Bounds[]::new);
        for (int from = 0, to; from < bounds.length; from = to) {
            DataType stored = groups.get(from).type();
            to = from + 1;
            while (to < bounds.length && groups.get(to).type().equals(stored)) {
                to++;
            }
            Bounds[] widened = ExprBounds.cast(Arrays.copyOfRange(bounds, from, to), stored, type);
            System.arraycopy(widened, 0, bounds, from, widened.length);
        }
        return bounds;
    }

    private static @Nullable Long count(List<Stated> groups) {
        long count = 0;
        for (Stated group : groups) {
            if (group.statistics().nullCount() < 0) {
                return null;
            }
            count += group.rows() - group.statistics().nullCount();
        }
        return count;
    }

    /** Null unless every row group that may have a value states its extreme exactly. */
    private @Nullable Scalar extreme(List<Stated> groups, DataType type, boolean least) {
        Scalar best = Scalar.nullOf(type);
        for (int zone = 0; zone < bounds.length; zone++) {
            if (bounds[zone].ranges().isEmpty()) {
                continue;
            }
            ChunkStatistics stated = groups.get(zone).statistics();
            Range numbers = bounds[zone].ranges().getFirst();
            Scalar end = least ? numbers.min() : numbers.max();
            if (end == null || !(least ? stated.minIsValue() : stated.maxIsValue())) {
                return null;
            }
            if (best.isNull() || (least ? end.compareTo(best) < 0 : end.compareTo(best) > 0)) {
                best = end;
            }
        }
        return best;
    }
}
