package dev.sheaf.datasource.ipc;

import io.airlift.compress.v3.xxhash.XxHash32JavaHasher;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Decodes one LZ4 frame into one array. Pandas and Polars link their blocks: a match may reach back into the blocks
 * before it. Aircompressor and lz4-java refuse such frames, and Commons Compress took forty times as long over them.
 *
 * <p>A frame is a magic number, a descriptor, and blocks up to one of length zero. A block is a series of sequences: a
 * token with two lengths, literal bytes, and (except in the last) the distance back to a match. Damage gives a {@link
 * RuntimeException}.
 */
final class Lz4Frame {
    private static final int MAGIC = 0x184D2204;

    // The descriptor's flags.
    private static final int VERSION_AND_DICTIONARY = 0xC1;
    private static final int VERSION_1 = 0x40;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_SIZE = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;

    /** A length of this in the token goes on in the bytes that follow. */
    private static final int LONG_LENGTH = 15;

    private static final int MIN_MATCH = 4;

    private final byte[] stored;
    private final byte[] plain;
    private int next;
    private int written;

    private Lz4Frame(byte[] stored, int start, byte[] plain) {
        this.stored = stored;
        this.next = start;
        this.plain = plain;
    }

    /** Decodes the frame at {@code start}, and returns how many bytes of {@code plain} it has filled. */
    static int decode(byte[] stored, int start, byte[] plain) {
        var frame = new Lz4Frame(stored, start, plain);
        frame.readBlocks(frame.readDescriptor());
        return frame.written;
    }

    private int readDescriptor() {
        require(readInt() == MAGIC, "does not start as one");
        int start = next;
        int flags = stored[start];
        require((flags & VERSION_AND_DICTIONARY) == VERSION_1, "has an unknown version or needs a dictionary");
        next += Short.BYTES + ((flags & CONTENT_SIZE) == 0 ? 0 : Long.BYTES);
        byte checksum = (byte) (hash(stored, start, next - start) >> Byte.SIZE);
        require(stored[next++] == checksum, "has a descriptor that does not match its checksum");
        return flags;
    }

    private void readBlocks(int flags) {
        for (int header = readInt(); header != 0; header = readInt()) {
            // The sign bit marks a block that is stored as it is.
            int length = header & Integer.MAX_VALUE;
            int start = Objects.checkFromIndexSize(next, length, stored.length);
            if (header < 0) {
                copyLiterals(length);
            } else {
                readSequences(start + length);
            }
            if ((flags & BLOCK_CHECKSUMS) != 0) {
                require(readInt() == hash(stored, start, length), "has a block that does not match its checksum");
            }
        }
        if ((flags & CONTENT_CHECKSUM) != 0) {
            require(readInt() == hash(plain, 0, written), "does not match its checksum");
        }
    }

    private void readSequences(int end) {
        while (true) {
            int token = readByte();
            copyLiterals(readLength(token >> 4));
            if (next >= end) {
                require(next == end, "has a sequence that runs past its block");
                return;
            }
            int distance = readByte() | (readByte() << Byte.SIZE);
            copyMatch(distance, MIN_MATCH + readLength(token & LONG_LENGTH));
        }
    }

    private void copyLiterals(int length) {
        System.arraycopy(stored, next, plain, written, length);
        next += length;
        written += length;
    }

    /** A match that overlaps itself repeats a pattern, of which each step can copy twice as much as the last. */
    private void copyMatch(int distance, int length) {
        require(distance > 0 && distance <= written, "has a match before its start");
        Objects.checkFromIndexSize(written, length, plain.length);
        int from = written - distance;
        int end = written + length;
        while (written < end) {
            int step = Math.min(written - from, end - written);
            System.arraycopy(plain, from, plain, written, step);
            written += step;
        }
    }

    private int readLength(int inToken) {
        int length = inToken;
        if (inToken == LONG_LENGTH) {
            int more;
            do {
                more = readByte();
                length = Math.addExact(length, more);
            } while (more == 0xFF);
        }
        return length;
    }

    private int readByte() {
        return Byte.toUnsignedInt(stored[next++]);
    }

    private int readInt() {
        int value = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).getInt(next);
        next += Integer.BYTES;
        return value;
    }

    private static int hash(byte[] bytes, int start, int length) {
        return XxHash32JavaHasher.hash(bytes, start, length, 0);
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException("an LZ4 frame " + complaint);
        }
    }
}
