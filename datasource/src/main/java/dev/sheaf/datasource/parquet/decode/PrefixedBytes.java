package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** PLAIN byte arrays: each follows its length, so reaching one means walking over all those before it. */
final class PrefixedBytes implements PageValues {
    private final byte[] data;
    private final int end;

    /** The length of value number {@code nextIndex} is at {@code nextOffset}. */
    private int nextIndex;

    private int nextOffset;

    PrefixedBytes(Bytes page, int count) {
        if (count > page.remaining() / Integer.BYTES) {
            throw Bytes.endsEarly();
        }
        data = page.data();
        end = page.end();
        nextOffset = page.position();
    }

    @Override
    public void readRange(int first, int count, FlatVector target, int position) {
        BytesVector views = (BytesVector) target;
        views.borrow(data);
        int[] starts = views.starts();
        int[] lengths = views.lengths();
        int offset = skip(data, nextOffset, end, first - nextIndex);
        for (int i = position; i < position + count; i++) {
            int length = takeLength(data, offset, end);
            starts[i] = offset + Integer.BYTES;
            lengths[i] = length;
            offset += Integer.BYTES + length;
        }
        nextIndex = first + count;
        nextOffset = offset;
    }

    @Override
    public void read(Picks picks, FlatVector target) {
        if (picks.isAligned()) {
            // The walk is the cost, so keeping every view is cheaper than choosing.
            readRange(picks.firstIndex(), picks.span(), target, picks.firstPosition());
            return;
        }
        BytesVector views = (BytesVector) target;
        views.borrow(data);
        int[] starts = views.starts();
        int[] lengths = views.lengths();
        for (int i = picks.from; i < picks.to; i++) {
            int index = picks.indexes[i] + picks.shift;
            int offset = skip(data, nextOffset, end, index - nextIndex);
            int length = takeLength(data, offset, end);
            starts[picks.positions[i]] = offset + Integer.BYTES;
            lengths[picks.positions[i]] = length;
            nextIndex = index + 1;
            nextOffset = offset + Integer.BYTES + length;
        }
    }

    private static int skip(byte[] data, int start, int end, int count) {
        int offset = start;
        for (int i = 0; i < count; i++) {
            offset += Integer.BYTES + takeLength(data, offset, end);
        }
        return offset;
    }

    /** Erases the length, which is read only once, so that a sweep over many strings meets nothing but text. */
    private static int takeLength(byte[] data, int offset, int end) {
        int length = LittleEndian.getInt(data, offset);
        if (length < 0 || length > end - offset - Integer.BYTES) {
            throw Bytes.endsEarly();
        }
        LittleEndian.putInt(data, offset, 0);
        return length;
    }
}
