package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sketch of 64-bit words for each group. A sketch takes kilobytes, so a group just keeps its words until it has
 * {@link #MOST_WORDS}. A state is those words, or a serialized sketch, and then one byte that tells which.
 */
abstract class SketchAccumulator<S> implements RowAccumulator {
    private static final int MOST_WORDS = 512;
    private static final byte WORDS = 0;
    private static final byte SKETCH = 1;

    private final MemoryReservation memory;
    private final int bytesPerSketch;
    private final GroupBytes words;
    private final List<@Nullable S> sketches = new ArrayList<>();
    private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES);
    private final Selection present = new Selection();

    SketchAccumulator(int bytesPerSketch, MemoryReservation memory) {
        this.memory = memory;
        this.bytesPerSketch = bytesPerSketch;
        this.words = new GroupBytes(memory);
    }

    /** What stands for a value, which is not NULL. */
    abstract long wordOf(FlatVector values, int position);

    abstract S newSketch();

    abstract void update(S sketch, long word);

    abstract byte[] serialize(S sketch);

    abstract void mergeInto(S sketch, byte[] serialized);

    abstract Scalar estimate(S sketch);

    /** The result for a group of few words, or none. It may reorder them. */
    abstract Scalar exactly(long[] words);

    @Override
    public final void ensureGroups(int count) {
        words.ensureGroups(count);
        sketches.addAll(Collections.nCopies(Math.max(count - sketches.size(), 0), null));
    }

    @Override
    public final void add(int[] groups, Vector[] arguments, Selection selection) {
        Selection candidates = present.withoutNulls(selection, arguments[0]);
        FlatVector base = arguments[0].base();
        int[] ids = arguments[0].ids();
        int[] rows = candidates.rows();
        for (int i = 0; i < candidates.count(); i++) {
            addWord(groups[rows[i]], wordOf(base, ids[rows[i]]));
        }
    }

    private void addWord(int group, long value) {
        if (sketches.get(group) == null && words.length(group) < MOST_WORDS * Long.BYTES) {
            words.append(group, word.putLong(0, value).array(), 0, Long.BYTES);
        } else {
            update(sketchOf(group), value);
        }
    }

    private S sketchOf(int group) {
        S sketch = sketches.get(group);
        if (sketch == null) {
            memory.reserve(bytesPerSketch);
            sketch = newSketch();
            for (long kept : wordsOf(group)) {
                update(sketch, kept);
            }
            sketches.set(group, sketch);
        }
        return sketch;
    }

    private long[] wordsOf(int group) {
        var kept = new long[words.length(group) / Long.BYTES];
        ByteBuffer.wrap(words.data(group)).asLongBuffer().get(kept);
        return kept;
    }

    @Override
    public final void merge(int[] groups, Vector[] states, Selection selection) {
        var base = (BytesVector) states[0].base();
        ByteBuffer data = ByteBuffer.wrap(base.data());
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.rows()[i];
            int start = base.starts()[states[0].ids()[row]];
            int end = start + base.lengths()[states[0].ids()[row]] - 1;
            if (data.get(end) == SKETCH) {
                mergeInto(sketchOf(groups[row]), Arrays.copyOfRange(base.data(), start, end));
                continue;
            }
            for (int at = start; at < end; at += Long.BYTES) {
                addWord(groups[row], data.getLong(at));
            }
        }
    }

    @Override
    public final void writeStates(int[] groups, int count, FlatVector[] states) {
        var output = (BytesVector) states[0];
        for (int i = 0; i < count; i++) {
            S sketch = sketches.get(groups[i]);
            byte[] body = sketch == null ? words.data(groups[i]) : serialize(sketch);
            int length = sketch == null ? words.length(groups[i]) : body.length;
            int start = output.allocate(i, length + 1);
            System.arraycopy(body, 0, output.data(), start, length);
            output.data()[start + length] = sketch == null ? WORDS : SKETCH;
        }
    }

    @Override
    public final void writeResults(int[] groups, int count, FlatVector results) {
        for (int i = 0; i < count; i++) {
            S sketch = sketches.get(groups[i]);
            results.set(i, sketch == null ? exactly(wordsOf(groups[i])) : estimate(sketch));
        }
    }
}
