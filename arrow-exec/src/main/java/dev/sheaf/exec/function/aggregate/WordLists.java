package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Lists of values that always fit 64 bits. Each is an array of its own, in which a percentile is selected in place. */
final class WordLists implements ValueLists {
    private static final long[] EMPTY = {};
    private static final int FIRST_CAPACITY = 4;
    private static final int ARRAY_HEADER_BYTES = 16;

    private final DataType type;
    private final boolean floating;
    private final MemoryReservation memory;

    /** Floats are kept as their {@link FloatRanks}. */
    private long[][] lists = {};

    private int[] sizes = {};

    WordLists(DataType type, MemoryReservation memory) {
        this.type = type;
        this.floating = type.isFloating();
        this.memory = memory;
    }

    @Override
    public void ensureGroups(int count) {
        sizes = memory.grow(sizes, count);
        int known = lists.length;
        if (known < sizes.length) {
            memory.reserve((long) (sizes.length - known) * (Long.BYTES + ARRAY_HEADER_BYTES));
            lists = Arrays.copyOf(lists, sizes.length);
            Arrays.fill(lists, known, lists.length, EMPTY);
        }
    }

    @Override
    public int size(int group) {
        return sizes[group];
    }

    @Override
    public void add(int[] groups, Vector input, Selection selection) {
        long[] values = ((FixedVector) input.base()).values();
        int[] rows = selection.rows();
        int next = addWhileRoom(groups, values, input.ids(), selection, 0);
        while (next < selection.count()) {
            int full = groups[rows[next]];
            lists[full] = memory.grow(lists[full], Math.max(FIRST_CAPACITY, sizes[full] + 1L));
            next = addWhileRoom(groups, values, input.ids(), selection, next);
        }
    }

    /** Stops at a row whose list is full and returns its index, so that the loop contains no call. */
    private int addWhileRoom(int[] groups, long[] values, int[] ids, Selection selection, int from) {
        int[] rows = selection.rows();
        for (int i = from; i < selection.count(); i++) {
            int group = groups[rows[i]];
            long[] list = lists[group];
            int size = sizes[group];
            if (size == list.length) {
                return i;
            }
            list[size] = rankOf(values[ids[rows[i]]]);
            sizes[group] = size + 1;
        }
        return selection.count();
    }

    private long rankOf(long word) {
        return floating ? FloatRanks.of(word) : word;
    }

    private long wordOf(long rank) {
        return floating ? FloatRanks.toBits(rank) : rank;
    }

    @Override
    public void encode(int group, BytesVector output, int position) {
        // The vector refuses the largest length, with the error for its limit.
        int length = (int) Math.min((long) sizes[group] * Long.BYTES, Integer.MAX_VALUE);
        int start = output.allocate(position, length);
        ByteBuffer buffer = ByteBuffer.wrap(output.data(), start, length);
        long[] list = lists[group];
        for (int i = 0; i < sizes[group]; i++) {
            buffer.putLong(start + i * Long.BYTES, wordOf(list[i]));
        }
    }

    @Override
    public void addEncoded(int group, BytesVector input, int position) {
        ByteBuffer buffer = ByteBuffer.wrap(input.data());
        int start = input.starts()[position];
        int count = input.lengths()[position] / Long.BYTES;
        int size = sizes[group];
        long[] list = memory.grow(lists[group], (long) size + count);
        for (int i = 0; i < count; i++) {
            list[size + i] = rankOf(buffer.getLong(start + i * Long.BYTES));
        }
        lists[group] = list;
        sizes[group] = size + count;
    }

    @Override
    public Scalar pick(int group, RankedAggregate.Picker picker) {
        var ranks = new OrderStatistics(lists[group], sizes[group]);
        return picker.pick(sizes[group], place -> Scalar.ofLong(type, wordOf(ranks.at(place))));
    }
}
