package dev.sheaf.datasource.parquet.decode;

import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** The definition or the repetition levels of one page, which are at most {@code max}. With a max of 0 it stores none. */
record LevelRuns(Bytes section, int max, boolean isBare) {
    /** Splits the levels of {@code count} entries off the start of a page of version 1. */
    static LevelRuns split(Bytes page, Encoding encoding, int count, int max) {
        if (max == 0) {
            return new LevelRuns(page.split(0), max, false);
        }
        return switch (encoding) {
            case RLE -> new LevelRuns(page.splitPrefixed(), max, false);
            case BIT_PACKED -> {
                Bytes bits = page.split(Math.ceilDiv((long) count * width(max), Byte.SIZE));
                reorder(bits, count, width(max));
                yield new LevelRuns(bits, max, true);
            }
            default -> throw PageException.unsupported("the encoding " + encoding + " for its levels");
        };
    }

    private static int width(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /** The deprecated BIT_PACKED encoding fills each byte from its highest bit, with each number's highest bit first. */
    private static void reorder(Bytes bits, int count, int width) {
        byte[] stored = Arrays.copyOfRange(bits.data(), bits.position(), bits.end());
        Arrays.fill(bits.data(), bits.position(), bits.end(), (byte) 0);
        for (long from = 0; from < (long) count * width; from++) {
            long to = from - from % width + (width - 1 - from % width);
            int bit = (stored[(int) (from / Byte.SIZE)] >> (Byte.SIZE - 1 - from % Byte.SIZE)) & 1;
            bits.data()[bits.position() + (int) (to / Byte.SIZE)] |= (byte) (bit << (to % Byte.SIZE));
        }
    }

    /** A decoder of its own, at the first level, or null if all levels are 0. */
    @Nullable
    RunDecoder open() {
        if (max == 0) {
            return null;
        }
        var copy = new Bytes(section.data(), section.position(), section.end());
        return isBare ? RunDecoder.ofBits(copy, width(max)) : new RunDecoder(copy, width(max));
    }
}
