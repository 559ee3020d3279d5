package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the values of one key's small dictionaries, so that a value keeps its code from one row group to the next, and
 * entries with the same value, such as the years of a table of days, have one code.
 */
final class StableCodes {
    /** A column whose dictionaries keep bringing new values has nothing to gain. */
    private static final int MAX_VALUES = 2 * Batch.CAPACITY;

    private static final int UNSEEN = -1;
    private static final int WANTED = -2;

    private final HashedTable values;
    private final Selection wanted = new Selection();
    private final long generation = DictionaryVector.nextGeneration();
    private final int[] codeOfEntry = new int[Batch.CAPACITY];
    private long translated = DictionaryVector.TRANSIENT;
    private int untranslated;

    StableCodes(DataType type, MemoryReservation memory) {
        values = new HashedTable(List.of(type), memory);
    }

    /**
     * Gives codes to the entries that {@code rows} use, in a dictionary of at most a batch of entries. Returns false if there
     * are too many values by now.
     */
    boolean translate(DictionaryVector dictionary, Selection rows) {
        if (dictionary.generation() != translated) {
            if (size() > MAX_VALUES) {
                return false;
            }
            translated = dictionary.generation();
            untranslated = dictionary.size();
            Arrays.fill(codeOfEntry, 0, untranslated, UNSEEN);
        }
        if (untranslated > 0 && markUnseen(dictionary.ids(), rows)) {
            int count = 0;
            for (int entry = 0; entry < dictionary.size(); entry++) {
                wanted.rows()[count] = entry;
                count += codeOfEntry[entry] == WANTED ? 1 : 0;
            }
            values.findOrAdd(new Vector[] {dictionary.base()}, wanted.setCount(count), codeOfEntry);
            untranslated -= count;
        }
        return true;
    }

    private boolean markUnseen(int[] ids, Selection selection) {
        boolean any = false;
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            if (codeOfEntry[ids[rows[i]]] == UNSEEN) {
                codeOfEntry[ids[rows[i]]] = WANTED;
                any = true;
            }
        }
        return any;
    }

    /** Stands for these codes as a dictionary's generation does for its ids. */
    long generation() {
        return generation;
    }

    /** All codes are below it. It rises in steps, so that a few late values do not empty the cache each time. */
    int bound() {
        int step = Math.max(1, Integer.highestOneBit(size()) / 8);
        return Math.ceilDiv(size(), step) * step;
    }

    private int size() {
        return values.keys().size();
    }

    /** For the dictionary last translated. */
    int[] codeOfEntry() {
        return codeOfEntry;
    }
}
