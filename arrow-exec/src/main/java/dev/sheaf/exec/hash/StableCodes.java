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
    /** Enough for the days of ten years. */
    static final int MAX_ENTRIES = 2 * Batch.CAPACITY;

    /** A column whose dictionaries keep bringing new values has nothing to gain. */
    private static final int MAX_VALUES = 2 * Batch.CAPACITY;

    private static final int UNSEEN = -1;
    private static final int WANTED = -2;

    private final HashedTable values;
    private final Selection wanted = new Selection();
    private final long generation = DictionaryVector.nextGeneration();
    private final int[] codeOfEntry = new int[MAX_ENTRIES];
    private final int[] codeOfRow = new int[Batch.CAPACITY];
    private long translated = DictionaryVector.TRANSIENT;
    private int untranslated;

    StableCodes(DataType type, MemoryReservation memory) {
        values = new HashedTable(List.of(type), memory);
    }

    /**
     * Gives codes to the entries that {@code rows} use, in a dictionary of at most {@link #MAX_ENTRIES}. Returns false if there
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
        int[] ids = dictionary.ids();
        if (untranslated > 0 && !firstOfEachUnseen(ids, rows).isEmpty()) {
            values.findOrAdd(new Vector[] {dictionary}, wanted, codeOfRow);
            for (int i = 0; i < wanted.count(); i++) {
                int row = wanted.rows()[i];
                codeOfEntry[ids[row]] = codeOfRow[row];
            }
            untranslated -= wanted.count();
        }
        return true;
    }

    private Selection firstOfEachUnseen(int[] ids, Selection selection) {
        int[] rows = selection.rows();
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            if (codeOfEntry[ids[rows[i]]] == UNSEEN) {
                codeOfEntry[ids[rows[i]]] = WANTED;
                wanted.rows()[count++] = rows[i];
            }
        }
        return wanted.setCount(count);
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
