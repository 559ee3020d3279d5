package dev.sheaf.datasource.text;

import java.util.Arrays;

/** The text from {@code offset} on, in the first {@code length} bytes of an array that its reader may overwrite. */
public final class TextChunk {
    private final long offset;
    private final byte[] data;
    private final int length;

    public TextChunk(long offset, byte[] data, int length) {
        this.offset = offset;
        this.data = data;
        this.length = length;
    }

    /** A copy without the first {@code count} bytes. */
    public TextChunk after(int count) {
        return new TextChunk(offset + count, Arrays.copyOfRange(data, count, length), length - count);
    }

    public long offset() {
        return offset;
    }

    public byte[] data() {
        return data;
    }

    public int length() {
        return length;
    }
}
