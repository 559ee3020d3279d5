package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers those combinations of {@link KeyCodes} that occur, where the possible ones are too many to index an array: a
 * customer's name, city and country with a year, say. It packs the codes into a few words and hashes those.
 */
final class SparseCodes {
    private final KeyCodes codes;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();
    private final int[] numbers = new int[Batch.CAPACITY];

    /** Half-word {@code h} combines the keys from {@code bounds[h]} to {@code bounds[h + 1] - 1}. */
    private final int[] bounds;

    private final List<DataType> types;
    private final FlatVector[] words;
    private final KeyTable table;

    /** It lasts for one version of the codes. */
    SparseCodes(KeyCodes codes, int keys, MemoryReservation memory) {
        this.codes = codes;
        this.bounds = boundsOf(codes, keys);
        this.types = Collections.nCopies(bounds.length / 2, DataType.BIGINT);
        this.words = FlatVector.allocate(types, memory);
        this.table = new KeyTable(types, memory);
    }

    private static int[] boundsOf(KeyCodes codes, int keys) {
        IntStream.Builder bounds = IntStream.builder().add(0);
        long combinations = 1;
        for (int key = 0; key < keys; key++) {
            combinations *= codes.size(key);
            if (combinations > Integer.MAX_VALUE) {
                bounds.add(key);
                combinations = codes.size(key);
            }
        }
        return bounds.add(keys).build().toArray();
    }

    int size() {
        return table.keys().size();
    }

    /** The number of each row's combination. Valid until the next call. */
    int[] number(Vector[] keys, Selection rows) {
        for (int half = 0; half < bounds.length - 1; half++) {
            int[] combined = codes.combine(keys, bounds[half], bounds[half + 1], rows);
            shiftIn(combined, ((FixedVector) words[half / 2]).values(), half % 2 == 0 ? 0 : -1, rows.end());
        }
        KeyHasher.hash(words, types, rows, scratch.hashes);
        table.findOrAdd(words, rows, numbers, scratch);
        return numbers;
    }

    /** {@code kept} masks what the words held before. */
    private static void shiftIn(int[] halves, long[] words, long kept, int end) {
        for (int row = 0; row < end; row++) {
            words[row] = (words[row] & kept) << Integer.SIZE | halves[row];
        }
    }
}
