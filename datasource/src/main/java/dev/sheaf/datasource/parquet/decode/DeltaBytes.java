package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/**
 * The two delta encodings of byte arrays, opened into a table of bounds: value {@code i} is the bytes from the 32-bit
 * number {@code i} of the table up to number {@code i + 1}.
 */
final class DeltaBytes implements PageValues {
    private final byte[] data;
    private final byte[] bounds;

    private DeltaBytes(byte[] data, byte[] bounds) {
        this.data = data;
        this.bounds = bounds;
    }

    /** DELTA_LENGTH_BYTE_ARRAY: the lengths, then the values, which stay where they are. */
    static DeltaBytes ofLengths(Bytes page, int count, PageBuffer table) {
        byte[] bounds = table.array((count + 1L) * Integer.BYTES);
        DeltaNumbers.expand(page, count, Integer.BYTES, bounds, 0);
        for (int i = 0; i < count; i++) {
            set(bounds, i, page.advance(get(bounds, i)));
        }
        set(bounds, count, page.position());
        return new DeltaBytes(page.data(), bounds);
    }

    /** DELTA_BYTE_ARRAY: how much each value shares with the one before, the lengths of the rests, then the rests. */
    static DeltaBytes ofPrefixes(Bytes page, int count, PageBuffer table, PageBuffer expanded) {
        // The shared lengths come first and turn into the bounds; the lengths of the rests follow them.
        byte[] bounds = table.array((2L * count + 1) * Integer.BYTES);
        int rests = count + 1;
        DeltaNumbers.expand(page, count, Integer.BYTES, bounds, 0);
        DeltaNumbers.expand(page, count, Integer.BYTES, bounds, rests * Integer.BYTES);
        byte[] data = expanded.array(totalLength(bounds, count, page.remaining()));
        int previous = 0;
        int start = 0;
        for (int i = 0; i < count; i++) {
            int shared = get(bounds, i);
            int rest = get(bounds, rests + i);
            System.arraycopy(data, previous, data, start, shared);
            System.arraycopy(page.data(), page.advance(rest), data, start + shared, rest);
            set(bounds, i, start);
            previous = start;
            start += shared + rest;
        }
        set(bounds, count, start);
        return new DeltaBytes(data, bounds);
    }

    private static long totalLength(byte[] lengths, int count, int available) {
        long total = 0;
        long previous = 0;
        for (int i = 0; i < count; i++) {
            int shared = get(lengths, i);
            int rest = get(lengths, count + 1 + i);
            if (shared < 0 || shared > previous || rest < 0 || rest > available) {
                throw PageException.corrupt("a value shares " + shared + " bytes and adds " + rest);
            }
            previous = (long) shared + rest;
            total += previous;
        }
        return total;
    }

    /** Conversions of fixed-length values rely on their length. */
    DeltaBytes requireWidth(int width, int count) {
        for (int i = 0; i < count; i++) {
            if (get(bounds, i + 1) - get(bounds, i) != width) {
                throw PageException.corrupt("a value does not have the fixed length of " + width + " bytes");
            }
        }
        return this;
    }

    @Override
    public void readRange(int first, int count, FlatVector target, int position) {
        BytesVector views = (BytesVector) target;
        views.borrow(data);
        for (int i = 0; i < count; i++) {
            view(first + i, views, position + i);
        }
    }

    @Override
    public void read(Picks picks, FlatVector target) {
        BytesVector views = (BytesVector) target;
        views.borrow(data);
        for (int i = picks.from; i < picks.to; i++) {
            view(picks.indexes[i] + picks.shift, views, picks.positions[i]);
        }
    }

    private void view(int index, BytesVector views, int position) {
        int start = get(bounds, index);
        views.starts()[position] = start;
        views.lengths()[position] = get(bounds, index + 1) - start;
    }

    private static int get(byte[] table, int index) {
        return LittleEndian.getInt(table, index * Integer.BYTES);
    }

    private static void set(byte[] table, int index, int value) {
        LittleEndian.putInt(table, index * Integer.BYTES, value);
    }
}
