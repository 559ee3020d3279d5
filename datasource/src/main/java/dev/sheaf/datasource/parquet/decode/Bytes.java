package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;

/**
 * A cursor over part of a {@link PageBuffer}, which refuses to move past the part's end. Hot loops take the array and
 * an offset from it once their whole range has been checked.
 */
final class Bytes {
    private final byte[] data;
    private final int end;
    private int position;

    Bytes(byte[] data, int position, int end) {
        this.data = data;
        this.position = position;
        this.end = end;
    }

    byte[] data() {
        return data;
    }

    int position() {
        return position;
    }

    int end() {
        return end;
    }

    int remaining() {
        return end - position;
    }

    /** Moves past {@code length} bytes, and returns the offset of the first. */
    int advance(long length) {
        if (length < 0 || length > end - position) {
            throw endsEarly();
        }
        int start = position;
        position += (int) length;
        return start;
    }

    /** Moves past {@code length} bytes, and returns a cursor over them. */
    Bytes split(long length) {
        int start = advance(length);
        return new Bytes(data, start, position);
    }

    /** Splits off a section that starts with its length. */
    Bytes splitPrefixed() {
        return split(LittleEndian.getInt(data, advance(Integer.BYTES)));
    }

    int readByte() {
        return data[advance(1)] & 0xFF;
    }

    /** An unsigned number of up to 64 bits, seven bits a byte. */
    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw PageException.corrupt("a number in a page has more than 64 bits");
    }

    long readZigZag() {
        long encoded = readVarint();
        return (encoded >>> 1) ^ -(encoded & 1);
    }

    static PageException endsEarly() {
        return PageException.corrupt("a page ends before its values do");
    }
}
