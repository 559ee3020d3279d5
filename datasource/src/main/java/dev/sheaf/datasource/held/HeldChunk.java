package dev.sheaf.datasource.held;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.DictionaryVector;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One column of a row group, decoded: an Arrow array, or a dictionary and its indices, with a zone map. Immutable and
 * thread-safe. A {@link ChunkEncoder} makes it, and {@link ChunkWindows} read it.
 *
 * <p>Its memory is freed with its last pin. Its maker has the first, and whoever reads it must have one.
 */
public final class HeldChunk {
    /** The indices, if there is a dictionary. */
    final HeldArray values;

    /** NULL is one of its entries. */
    final @Nullable HeldArray dictionary;

    final long generation = DictionaryVector.nextGeneration();

    private final DataType type;
    private final ChunkMemory memory;
    private final ZoneMap zones;
    private final long textBytes;
    private final Runnable whenFreed;
    private final AtomicInteger pins = new AtomicInteger(1);

    /** A chunk that is measured, so that its owner can pay for it before it exists. */
    public static final class Draft {
        private final DataType type;
        private final HeldArray.Draft values;
        private final HeldArray.@Nullable Draft dictionary;
        private final ZoneMap zones;
        private final long textBytes;

        Draft(
                DataType type,
                HeldArray.Draft values,
                HeldArray.@Nullable Draft dictionary,
                ZoneMap zones,
                long textBytes) {
            this.type = type;
            this.values = values;
            this.dictionary = dictionary;
            this.zones = zones;
            this.textBytes = textBytes;
        }

        /** What the chunk will take, inside the heap and outside. */
        public long bytes() {
            return arrayBytes() + zones.heapBytes();
        }

        private long arrayBytes() {
            return values.bytes() + (dictionary == null ? 0 : dictionary.bytes());
        }

        public HeldChunk hold(Runnable whenFreed) {
            return new HeldChunk(this, whenFreed);
        }
    }

    private HeldChunk(Draft draft, Runnable whenFreed) {
        this.whenFreed = whenFreed;
        type = draft.type;
        zones = draft.zones;
        textBytes = draft.textBytes;
        memory = new ChunkMemory(draft.arrayBytes());
        MemorySegment segment = memory.segment();
        values = draft.values.writeTo(segment);
        dictionary = draft.dictionary == null ? null : draft.dictionary.writeTo(segment.asSlice(draft.values.bytes()));
    }

    public DataType type() {
        return type;
    }

    public int rows() {
        return values.length();
    }

    /** The bytes of all its rows' strings, each counted as often as it occurs. */
    public long textBytes() {
        return textBytes;
    }

    /** The bytes of text that reading all its rows copies, besides its dictionary. */
    public long copiedTextBytes() {
        return dictionary == null ? textBytes : 0;
    }

    public boolean hasDictionary() {
        return dictionary != null;
    }

    /** It needs no pin. */
    public ZoneMap zones() {
        return zones;
    }

    /** One value, boxed: not for inner loops. */
    public Scalar get(int row) {
        return dictionary == null ? values.get(row, type) : dictionary.get(values.integer(row), type);
    }

    /** Returns false if it is freed. */
    public boolean tryPin() {
        return pins.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    public void unpin() {
        if (pins.decrementAndGet() == 0) {
            memory.free();
            whenFreed.run();
        }
    }
}
