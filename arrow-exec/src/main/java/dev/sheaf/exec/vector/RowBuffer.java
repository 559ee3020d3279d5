package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Rows that outlive their batch: any number of them, copied into flat columns. One writer, then many readers. */
public final class RowBuffer {
    private final FlatVector[] columns;
    private int size;

    public RowBuffer(List<DataType> types, int capacity, MemoryReservation memory) {
        columns = new FlatVector[types.size()];
        Arrays.setAll(columns, i -> FlatVector.allocate(types.get(i), capacity, memory));
    }

    /** The first {@code size} positions of {@code columns}, which it takes over. */
    public RowBuffer(FlatVector[] columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    /** One column of several buffers, end to end, with room for one more row. */
    public static FlatVector concatenate(List<RowBuffer> buffers, int column, MemoryReservation memory) {
        FlatVector all = buffers.getFirst().columns[column].newEmpty(memory);
        if (all instanceof BytesVector strings) {
            strings.reserveBytes(buffers.stream()
                    .mapToLong(each -> each.columns[column].usedBytes())
                    .sum());
        }
        all.ensureCapacity(buffers.stream().mapToLong(RowBuffer::size).sum() + 1);
        int offset = 0;
        for (RowBuffer buffer : buffers) {
            all.appendRange(buffer.columns[column], 0, buffer.size, offset);
            offset += buffer.size;
        }
        return all;
    }

    /** {@code count} consecutive rows of a buffer. */
    public record Slice(RowBuffer rows, int first, int count) {
        public Slice(RowBuffer rows) {
            this(rows, 0, rows.size());
        }
    }

    /** The rows of {@code slices}, end to end, in arrays that have no room to spare. */
    public static RowBuffer copyOfSlices(List<Slice> slices, List<DataType> types, MemoryReservation memory) {
        long rows = slices.stream().mapToLong(Slice::count).sum();
        var all = new RowBuffer(types, 0, memory);
        for (int i = 0; i < all.width(); i++) {
            int column = i;
            all.columns[i].ensureCapacity(rows);
            if (all.columns[i] instanceof BytesVector strings) {
                strings.reserveBytes(slices.stream()
                        .mapToLong(each -> each.rows.columns[column].textBytes(each.first, each.count))
                        .sum());
            }
        }
        for (Slice slice : slices) {
            Checkpoint.tick();
            all.append(slice);
        }
        return all;
    }

    /** A compact batch of flat columns that owns its data. */
    public static Batch copyOf(Batch batch, List<DataType> types, MemoryReservation memory) {
        return copyOf(List.of(batch), types, memory);
    }

    /** The rows of {@code parts}, which together fit one batch, in arrays that have no room to spare. */
    public static Batch copyOf(Collection<Batch> parts, List<DataType> types, MemoryReservation memory) {
        var buffer = new RowBuffer(types, parts.stream().mapToInt(Batch::count).sum(), memory);
        for (int i = 0; parts.size() > 1 && i < buffer.width(); i++) {
            if (buffer.columns[i] instanceof BytesVector strings) {
                int column = i;
                strings.reserveBytes(
                        parts.stream().mapToLong(part -> part.textBytes(column)).sum());
            }
        }
        parts.forEach(part -> buffer.append(part.columns(), part.rows()));
        return new Batch(buffer.columns, Selection.first(buffer.size));
    }

    public int size() {
        return size;
    }

    public int width() {
        return columns.length;
    }

    public FlatVector column(int index) {
        return columns[index];
    }

    public void append(Vector[] source, Selection rows) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].append(source[i], rows, size);
        }
        size = Math.addExact(size, rows.count());
    }

    public void appendAll(RowBuffer source) {
        append(new Slice(source));
    }

    private void append(Slice source) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].appendRange(source.rows.columns[i], source.first, source.count, size);
        }
        size = Math.addExact(size, source.count);
    }

    /** Appends the rows of {@code source} that {@code order} lists, in that order. */
    public void append(RowBuffer source, int[] order) {
        var positions = new int[Math.min(order.length, Batch.CAPACITY)];
        Vector[] views = source.view(positions);
        for (int first = 0; first < order.length; first += positions.length) {
            Checkpoint.tick();
            int count = Math.min(order.length - first, positions.length);
            System.arraycopy(order, first, positions, 0, count);
            append(views, Selection.first(count));
        }
    }

    public void clear() {
        for (FlatVector column : columns) {
            column.reset();
        }
        size = 0;
    }

    /** Receives consecutive rows of a buffer as a batch whose row 0 is the buffer's row {@code first}. */
    @FunctionalInterface
    public interface SliceVisitor {
        void visit(int first, Vector[] columns, Selection rows);
    }

    /** Visits rows {@code from} to {@code to - 1}, a batch at a time. */
    public void forEachSlice(int from, int to, SliceVisitor visitor) {
        var positions = new int[Math.min(to - from, Batch.CAPACITY)];
        Vector[] views = view(positions);
        for (int first = from; first < to; first += positions.length) {
            Checkpoint.tick();
            for (int i = 0; i < positions.length; i++) {
                positions[i] = first + i;
            }
            visitor.visit(first, views, Selection.first(Math.min(to - first, positions.length)));
        }
    }

    /** Columns whose row {@code r} is the buffer's row {@code positions[r]}. Nothing is copied. */
    public Vector[] view(int[] positions) {
        var views = new Vector[columns.length];
        for (int i = 0; i < views.length; i++) {
            views[i] = DictionaryVector.view(columns[i], positions);
        }
        return views;
    }
}
