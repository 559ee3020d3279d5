package dev.sheaf.benchmarks;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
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
