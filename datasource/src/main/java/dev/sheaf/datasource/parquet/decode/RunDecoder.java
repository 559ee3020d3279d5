package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LittleEndian;
import java.util.Arrays;

/**
 * Parquet's hybrid of repeated and bit-packed runs, which holds levels, dictionary ids and booleans. Numbers are asked
 * for by their index, which never goes back to an earlier run. A run that is passed costs only its header.
 */
final class RunDecoder {
    private final Bytes input;
    private final byte[] data;
    private final int width;

    /** The current run holds the numbers from {@code runStart} up to {@code runEnd}. */
    private int runStart;

    private int runEnd;
    private boolean isPacked;
    private int packedOffset;
    private int repeated;

    RunDecoder(Bytes input, int width) {
        if (width > Integer.SIZE) {
            throw PageException.corrupt("a page has numbers of " + width + " bits");
        }
        this.input = input;
        this.width = width;
        data = input.data();
    }

    /** Bare bits, as one packed run without a header. */
    static RunDecoder ofBits(Bytes bits, int width) {
        var decoder = new RunDecoder(bits, width);
        decoder.startPacked(bits.remaining());
        return decoder;
    }

    /** Writes the picked numbers to their positions, and perhaps others between them. */
    void read(Picks picks, int[] target) {
        if (picks.isDense()) {
            readRange(picks.firstIndex(), picks.span(), target, picks.firstPosition());
            return;
        }
        if (picks.areConsecutive()) {
            readRange(picks.firstIndex(), picks.to, target, picks.firstPosition());
            picks.spread(target);
            return;
        }
        int i = picks.from;
        while (i < picks.to) {
            seek(picks.indexes[i] + picks.shift);
            i = isPacked ? gatherPacked(picks, i, target) : gatherRepeated(picks, i, target);
        }
    }

    private int gatherPacked(Picks picks, int first, int[] target) {
        int[] indexes = picks.indexes;
        int[] positions = picks.positions;
        int shift = picks.shift - runStart;
        int length = runEnd - runStart;
        int i = first;
        for (; i < picks.to && indexes[i] + shift < length; i++) {
            target[positions[i]] = BitUnpacker.get(data, packedOffset, width, indexes[i] + shift);
        }
        return i;
    }

    private int gatherRepeated(Picks picks, int first, int[] target) {
        int i = first;
        for (; i < picks.to && picks.indexes[i] + picks.shift < runEnd; i++) {
            target[picks.positions[i]] = repeated;
        }
        return i;
    }

    void readRange(int first, int count, int[] target, int position) {
        int done = 0;
        while (done < count) {
            int index = first + done;
            seek(index);
            int length = Math.min(count - done, runEnd - index);
            if (isPacked) {
                BitUnpacker.unpack(data, packedOffset, width, index - runStart, length, target, position + done);
            } else {
                Arrays.fill(target, position + done, position + done + length, repeated);
            }
            done += length;
        }
    }

    /** Adds to {@code target}, from {@code position}, which of {@code count} numbers are {@code number}, which is not 0. */
    void mark(int number, int first, int count, Presence target, int position) {
        int done = 0;
        while (done < count) {
            int index = first + done;
            seek(index);
            int length = Math.min(count - done, runEnd - index);
            if (isPacked) {
                length = Math.min(length, width == 1 ? BitUnpacker.BITS_PER_LOAD : 1);
                target.add(position + done, matches(number, index - runStart, length));
            } else if (repeated == number) {
                target.addRange(position + done, length);
            }
            done += length;
        }
    }

    private long matches(int number, int first, int length) {
        if (width == 1) {
            return BitUnpacker.getBits(data, packedOffset, first, length);
        }
        return BitUnpacker.get(data, packedOffset, width, first) == number ? 1 : 0;
    }

    /** How many of the numbers from {@code first} up to {@code end} are {@code number}, which is not 0. */
    int count(int number, int first, int end) {
        int count = 0;
        int index = first;
        while (index < end) {
            seek(index);
            int length = Math.min(end, runEnd) - index;
            count += isPacked ? countPacked(number, index - runStart, length) : repeated == number ? length : 0;
            index += length;
        }
        return count;
    }

    private int countPacked(int number, int first, int length) {
        if (width == 1) {
            return BitUnpacker.countOnes(data, packedOffset, first, length);
        }
        int count = 0;
        for (int index = first; index < first + length; index++) {
            count += BitUnpacker.get(data, packedOffset, width, index) == number ? 1 : 0;
        }
        return count;
    }

    private void seek(int index) {
        while (index >= runEnd) {
            nextRun();
        }
    }

    private void nextRun() {
        long header = input.readVarint();
        long length = Math.min(header >>> 1, Integer.MAX_VALUE);
        if ((header & 1) != 0) {
            startPacked(length);
            return;
        }
        int bytes = (width + 7) >>> 3;
        long value = LittleEndian.getLong(data, input.advance(bytes)) & ((1L << (Byte.SIZE * bytes)) - 1);
        if (value >>> width != 0) {
            throw PageException.corrupt("a run repeats " + value + ", which does not fit " + width + " bits");
        }
        repeated = (int) value;
        isPacked = false;
        startRun(length);
    }

    /** Some writers leave out the padding of the last group, so a run has as many numbers as the page has room for. */
    private void startPacked(long groups) {
        long length = 8 * groups;
        long bytes = groups * width;
        if (bytes > input.remaining()) {
            bytes = input.remaining();
            length = bytes * Byte.SIZE / width;
        }
        packedOffset = input.advance(bytes);
        isPacked = true;
        startRun(length);
    }

    private void startRun(long length) {
        runStart = runEnd;
        runEnd = (int) Math.min(runStart + length, Integer.MAX_VALUE);
    }
}
