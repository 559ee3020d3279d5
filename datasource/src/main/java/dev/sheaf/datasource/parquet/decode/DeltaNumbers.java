package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;

/**
 * DELTA_BINARY_PACKED. After the first value come blocks, each with its least delta, a bit width for each of its
 * miniblocks, and then the miniblocks, which hold what each delta has over the least. All arithmetic wraps.
 *
 * <p>Every value depends on all those before it, so a page is expanded to PLAIN as a whole.
 */
final class DeltaNumbers {
    private final Bytes input;
    private final byte[] target;
    private final int byteWidth;
    private int offset;
    private long value;

    private DeltaNumbers(Bytes input, byte[] target, int offset, int byteWidth) {
        this.input = input;
        this.target = target;
        this.offset = offset;
        this.byteWidth = byteWidth;
    }

    /** Writes {@code count > 0} numbers of 4 or 8 bytes from {@code offset}, and leaves {@code input} after them. */
    static void expand(Bytes input, int count, int byteWidth, byte[] target, int offset) {
        new DeltaNumbers(input, target, offset, byteWidth).expand(count);
    }

    private void expand(int count) {
        long blockSize = input.readVarint();
        long miniblocks = input.readVarint();
        if (blockSize <= 0
                || blockSize > Integer.MAX_VALUE
                || miniblocks <= 0
                || miniblocks > blockSize
                || blockSize % (8 * miniblocks) != 0) {
            throw PageException.corrupt("a delta block of " + blockSize + " values has " + miniblocks + " parts");
        }
        long stated = input.readVarint();
        if (stated != count) {
            throw PageException.corrupt("a page has " + stated + " delta values for " + count + " rows");
        }
        value = input.readZigZag();
        put(value, offset);
        offset += byteWidth;
        int miniblockSize = (int) (blockSize / miniblocks);
        int left = count - 1;
        while (left > 0) {
            long leastDelta = input.readZigZag();
            Bytes widths = input.split(miniblocks);
            while (left > 0 && widths.remaining() > 0) {
                int length = Math.min(left, miniblockSize);
                expandMiniblock(leastDelta, widths.readByte(), length, miniblockSize);
                left -= length;
            }
        }
    }

    private void expandMiniblock(long leastDelta, int bitWidth, int length, int paddedLength) {
        if (bitWidth > Long.SIZE) {
            throw PageException.corrupt("a page has deltas of " + bitWidth + " bits");
        }
        long needed = Math.ceilDiv((long) length * bitWidth, Byte.SIZE);
        long padded = (long) paddedLength * bitWidth / Byte.SIZE;
        int start = input.advance(Math.max(needed, Math.min(padded, input.remaining())));
        byte[] data = input.data();
        long sum = value;
        for (int i = 0; i < length; i++) {
            sum += leastDelta + (bitWidth == 0 ? 0 : BitUnpacker.getLong(data, start, bitWidth, i));
            put(sum, offset + i * byteWidth);
        }
        value = sum;
        offset += length * byteWidth;
    }

    private void put(long number, int at) {
        if (byteWidth == Long.BYTES) {
            LittleEndian.putLong(target, at, number);
        } else {
            LittleEndian.putInt(target, at, (int) number);
        }
    }
}
