package dev.sheaf.physical.join;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;

/** Makes one {@link CollectedRows} of one or more. Different threads may copy different columns. */
final class Concatenation {
    /** Entries are made distinct if each stands for at least this many rows. */
    private static final int ROWS_PER_ENTRY = 8;

    private static final int ROWS_WORTH_THREADS = 1 << 16;

    private final List<CollectedRows> pieces;
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final long size;
    private final FlatVector[] columns;
    private final BitSet copied = new BitSet();
    private final Map<Integer, RowBuffer> entries = new ConcurrentSkipListMap<>();

    Concatenation(List<CollectedRows> pieces, List<DataType> types, MemoryReservation memory) {
        this.pieces = pieces;
        this.types = types;
        this.memory = memory;
        this.size = pieces.stream().mapToLong(CollectedRows::size).sum();
        this.columns = new FlatVector[types.size()];
    }

    /** A lone piece is the result as it is. */
    boolean copies() {
        return pieces.size() > 1;
    }

    /** How many columns are worth a {@link #copy} before {@link #finish}. */
    int columnsToCopyAhead() {
        return copies() && size >= ROWS_WORTH_THREADS ? columns.length : 0;
    }

    void copy(int column) {
        columns[column] =
                RowBuffer.concatenate(pieces.stream().map(CollectedRows::rows).toList(), column, memory);
        if (pieces.getFirst().entries().containsKey(column)) {
            entries.put(column, joinEntries(column, ((FixedVector) columns[column]).values()));
        }
        synchronized (copied) {
            copied.set(column);
        }
    }

    CollectedRows finish() {
        if (!copies()) {
            return pieces.getFirst();
        }
        IntStream.range(0, columns.length).filter(column -> !copied.get(column)).forEach(this::copy);
        return new CollectedRows(new RowBuffer(columns, Math.toIntExact(size)), entries);
    }

    /** Returns one list of entries, and makes {@code ids} point into it. */
    private RowBuffer joinEntries(int column, long[] ids) {
        List<RowBuffer> lists = pieces.stream()
                .map(piece -> Objects.requireNonNull(piece.entries().get(column)))
                .toList();
        long count = lists.stream().mapToLong(RowBuffer::size).sum();
        if (count <= Math.min(size / ROWS_PER_ENTRY, Batch.CAPACITY * (long) pieces.size())) {
            return distinctEntries(lists, types.get(column), ids);
        }
        int row = 0;
        int firstEntry = 0;
        for (int i = 0; i < lists.size(); i++) {
            for (int end = row + pieces.get(i).size(); row < end; row++) {
                ids[row] += firstEntry;
            }
            firstEntry += lists.get(i).size();
        }
        return new RowBuffer(new FlatVector[] {RowBuffer.concatenate(lists, 0, memory)}, firstEntry);
    }

    private RowBuffer distinctEntries(List<RowBuffer> lists, DataType type, long[] ids) {
        var distinct = new GroupTable(List.of(type), memory);
        var groups = new int[Batch.CAPACITY];
        int row = 0;
        for (int i = 0; i < lists.size(); i++) {
            var renumbered = new int[lists.get(i).size()];
            lists.get(i).forEachSlice(0, renumbered.length, (first, strings, slice) -> {
                distinct.findOrAdd(strings, slice, groups);
                System.arraycopy(groups, 0, renumbered, first, slice.count());
            });
            for (int end = row + pieces.get(i).size(); row < end; row++) {
                ids[row] = renumbered[(int) ids[row]];
            }
        }
        return distinct.keys();
    }
}
