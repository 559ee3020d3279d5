package dev.sheaf.benchmarks;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Batches of seeded random integers: too many for a branch predictor to learn, few enough to stay in cache. */
final class SyntheticColumns {
    static final int BATCHES = 16;
    static final int ROWS = BATCHES * Batch.CAPACITY;

    private final SplittableRandom random = new SplittableRandom(1);

    int[] ids(int bound) {
        return random.ints(Batch.CAPACITY, 0, bound).toArray();
    }

    /** One vector for each batch, of strings from half of {@code maxLength} to all of it. */
    Vector[] strings(int maxLength) {
        var vectors = new Vector[BATCHES];
        for (int batch = 0; batch < BATCHES; batch++) {
            var strings = new BytesVector(Batch.CAPACITY, MemoryReservation.unbudgeted());
            for (int row = 0; row < Batch.CAPACITY; row++) {
                var value = new byte[random.nextInt(maxLength / 2, maxLength + 1)];
                random.nextBytes(value);
                strings.set(row, value);
            }
            vectors[batch] = strings;
        }
        return vectors;
    }

    /** One vector for each batch, of values below {@code bound}. {@code encoding} is "flat" or "dictionary". */
    Vector[] column(String encoding, int bound) {
        var entries = new FixedVector(bound, MemoryReservation.unbudgeted());
        Arrays.setAll(entries.values(), entry -> entry);
        long generation = DictionaryVector.nextGeneration();
        var vectors = new Vector[BATCHES];
        for (int batch = 0; batch < BATCHES; batch++) {
            var dictionary = new DictionaryVector(entries, bound, generation, ids(bound));
            vectors[batch] = encoding.equals("dictionary")
                    ? dictionary
                    : new FixedVector(Batch.CAPACITY, MemoryReservation.unbudgeted())
                            .flatten(dictionary, Selection.first(Batch.CAPACITY));
        }
        return vectors;
    }
}
