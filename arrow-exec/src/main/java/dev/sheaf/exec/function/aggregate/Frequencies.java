package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Counts how often each value occurs in each group.
 *
 * <p>There is one entry for each distinct pair of group and value. A group's entries are linked in the order in which they came,
 * and its state is each one's value and count, as nested elements.
 */
abstract class Frequencies implements RowAccumulator {
    /** Links hold an entry plus one, so that a new array has none. */
    private static final int END = 0;

    private final DataType type;
    private final MemoryReservation memory;
    private final GroupTable entries;
    private final FixedVector owners;
    private final Selection present = new Selection();
    private final int[] entryOf = new int[Batch.CAPACITY];
    private final long[] weights = new long[Batch.CAPACITY];
    private final FlatVector decoded;
    private long[] counts = {};
    private int[] next = {};
    private int[] oldest = {};
    private int[] newest = {};

    Frequencies(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        entries = new GroupTable(List.of(DataType.INTEGER, type), memory);
        owners = new FixedVector(Batch.CAPACITY, memory);
        decoded = FlatVector.allocate(type, Batch.CAPACITY, memory);
    }

    @Override
    public void ensureGroups(int count) {
        oldest = memory.grow(oldest, count);
        newest = memory.grow(newest, count);
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection selection) {
        Selection candidates = present.withoutNulls(selection, arguments[0]);
        int[] rows = candidates.rows();
        for (int i = 0; i < candidates.count(); i++) {
            owners.values()[rows[i]] = groups[rows[i]];
            weights[rows[i]] = 1;
        }
        count(arguments[0], candidates);
    }

    @Override
    public void merge(int[] groups, Vector[] states, Selection selection) {
        var reader = new NestedReader();
        int filled = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.rows()[i];
            var state = (BytesVector) states[0].base();
            int id = states[0].ids()[row];
            reader.open(state.data(), state.starts()[id], state.lengths()[id]);
            while (reader.next()) {
                decoded.set(filled, reader);
                reader.next();
                weights[filled] = reader.low();
                owners.values()[filled++] = groups[row];
                if (filled == Batch.CAPACITY) {
                    countDecoded(filled);
                    filled = 0;
                }
            }
        }
        countDecoded(filled);
    }

    private void countDecoded(int rows) {
        count(decoded, Selection.first(rows));
        decoded.reset();
    }

    private void count(Vector values, Selection selection) {
        if (selection.isEmpty()) {
            return;
        }
        entries.findOrAdd(new Vector[] {owners, values}, selection, entryOf);
        counts = memory.grow(counts, entries.size());
        next = memory.grow(next, entries.size());
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int entry = entryOf[rows[i]];
            if (counts[entry] == 0) {
                link((int) owners.values()[rows[i]], entry + 1);
            }
            counts[entry] += weights[rows[i]];
        }
    }

    private void link(int group, int link) {
        if (oldest[group] == END) {
            oldest[group] = link;
        } else {
            next[newest[group] - 1] = link;
        }
        newest[group] = link;
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] states) {
        try (MemoryReservation scratch = memory.sibling()) {
            var writer = new NestedWriter(scratch);
            for (int i = 0; i < count; i++) {
                for (int link = oldest[groups[i]]; link != END; link = next[link - 1]) {
                    writer.addAt(entries.keys().column(1), link - 1, type).addLong(counts[link - 1]);
                }
                writer.finish(states[0], i);
            }
        }
    }

    /** The entries of a group, in the order in which their values first came. */
    final IntStream entriesOf(int group) {
        return IntStream.iterate(oldest[group], link -> link != END, link -> next[link - 1])
                .map(link -> link - 1);
    }

    final long countOf(int entry) {
        return counts[entry];
    }

    final Scalar valueOf(int entry) {
        return entries.keys().column(1).get(entry, type);
    }
}
