package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the build rows of a join by key. The rows of one key form a chain: a lookup gives its head, and {@link #next}
 * the rest. Parts of an index are filled in parallel; once all are, any number of threads may look up.
 */
public abstract sealed class JoinIndex permits RankedIndex, HashedIndex, KeylessIndex {
    public static final int END = -1;

    /** The most that an index takes for a row, besides a copy of its key: a link, a head and four slots. */
    public static final int BYTES_PER_ROW = 3 * Integer.BYTES + 4 * Long.BYTES;

    private static final int ROWS_PER_PART = 1 << 15;

    /** The successor of each row in its chain, or {@link #END}. It may be empty if no key has two rows. */
    final int[] next;

    volatile boolean hasDuplicates;

    /** One thread's access to an index. */
    @FunctionalInterface
    public interface Lookup {
        /** Writes to {@code hits} the rows whose key is present, and for each such {@code r} its head to {@code heads[r]}. */
        void find(Vector[] keys, Selection rows, int[] heads, Selection hits);
    }

    /** A key column of the build rows, and whether its NULLs match each other. */
    public record Key(FlatVector column, DataType type, boolean nullsMatch) {}

    JoinIndex(int[] next) {
        this.next = next;
    }

    /** An index of the first {@code rows} rows, to be filled by up to {@code threads} threads. */
    public static JoinIndex create(List<Key> keys, int rows, int threads, MemoryReservation memory) {
        if (keys.isEmpty()) {
            return new KeylessIndex(rows, memory);
        }
        int parts = Math.clamp(rows / ROWS_PER_PART, 1, threads);
        Key first = keys.getFirst();
        if (keys.size() == 1 && !(first.nullsMatch() && first.column().mayHaveNulls())) {
            KeyBitmap bitmap = KeyBitmap.of(first.column(), first.type(), rows, memory);
            if (bitmap != null) {
                return new RankedIndex((FixedVector) first.column(), rows, bitmap, parts, memory);
            }
        }
        return new HashedIndex(keys, rows, parts, memory);
    }

    /** At least the memory that filling it takes, besides what it has. */
    public long bytesToFill() {
        return 0;
    }

    public abstract int parts();

    public abstract void fill(int part);

    public abstract Lookup newLookup();

    /** The set of keys, if the index has it at hand. */
    public @Nullable KeyBitmap bitmap() {
        return null;
    }

    public final int[] next() {
        return next;
    }

    public final boolean hasDuplicates() {
        return hasDuplicates;
    }
}
