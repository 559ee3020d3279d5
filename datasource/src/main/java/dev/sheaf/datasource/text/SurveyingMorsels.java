package dev.sheaf.datasource.text;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.datasource.format.Guess;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.io.Reader;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pass over a {@link GuessedTable}. Nobody knows its chunks yet, so morsel {@code i} is whatever is cut as the
 * {@code i}th, and the last morsel is also all that follows.
 */
final class SurveyingMorsels implements FileMorsels {
    /** A little less than a usual chunk, and a multiple for compressed text, so that the last morsel is seldom reached. */
    private static final int BYTES_PER_MORSEL = 480 << 10;

    private static final int MORSELS_IF_COMPRESSED = 8;

    private final FileText text;
    private final Guess guess;
    private final ScanningSurvey survey;
    private final List<Admission> everyone;
    private final int count;

    /** Chunks that a worker cut on the way to its own. Morsels are taken in order, so their workers are near. */
    private final Map<Integer, TextChunk> passed = new HashMap<>();

    private int cut;

    /** How many chunks there are, once the last is cut. */
    private volatile int total = -1;

    private final Map<Integer, Runnable> additions = new ConcurrentHashMap<>();
    private final Lock adding = new ReentrantLock();
    private final AtomicInteger added = new AtomicInteger();

    SurveyingMorsels(GuessedTable.Source source, ScanningSurvey survey, ScanRequest request) {
        text = source.text();
        guess = source.guess();
        this.survey = survey;
        everyone = Collections.nCopies(request.readers().size(), Admission.READ);
        long morsels = source.estimatedBytes() / BYTES_PER_MORSEL * (text.isSeekable() ? 1 : MORSELS_IF_COMPRESSED);
        count = Math.clamp(morsels + 1, 1, Integer.MAX_VALUE / 2);
    }

    @Override
    public StoredFile file(int morsel) {
        return text.file();
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public boolean isExhausted() {
        return total >= 0 && added.get() >= total;
    }

    @Override
    public Reader open(ScanOutput output, MemoryReservation memory) {
        return morsel -> {
            int index = morsel;
            while (read(index, output, memory) && morsel == count - 1) {
                index++;
            }
        };
    }

    /** Returns false if there is no such chunk, or nobody wants it. */
    private boolean read(int index, ScanOutput output, MemoryReservation memory) {
        BitSet fields = output.admit(everyone);
        TextChunk chunk = fields == null ? null : take(index);
        if (fields == null || chunk == null) {
            addInOrder();
            return false;
        }
        Checkpoint.pass();
        try (MemoryReservation chunkMemory = memory.child()) {
            chunkMemory.reserve(chunk.length());
            ScanningSurvey.Examined examined = survey.examine(chunk, fields, chunkMemory);
            Consumer<ScanOutput> rows = examined.rows();
            if (rows == null) {
                guess.refute();
            }
            additions.put(index, examined.addition());
            addInOrder();
            if (rows != null && guess.verdict() != Guess.Verdict.WRONG) {
                rows.accept(output);
            }
            return true;
        } catch (BadRow row) {
            // The query will run again after a survey, which finds the first fault and its line.
            guess.refute();
            throw text.file().error(row.reason());
        }
    }

    /** It passes no checkpoint, at which a worker could give its turn to one that then waits for this monitor. */
    private synchronized @Nullable TextChunk take(int index) {
        while (cut <= index && total < 0) {
            TextChunk chunk = Checkpoint.<@Nullable TextChunk>during(() -> {}, this::next);
            if (chunk == null) {
                total = cut;
            } else {
                passed.put(cut++, chunk);
            }
        }
        return passed.remove(index);
    }

    private @Nullable TextChunk next() {
        try {
            return survey.next();
        } catch (IOException e) {
            throw text.error(e);
        } catch (BadRow row) {
            throw text.file().error(row.reason());
        }
    }

    /** No worker waits for another here: whoever has the lock looks again after giving it up. The end is one more addition. */
    private void addInOrder() {
        while (hasAddition() && adding.tryLock()) {
            try {
                if (added.get() == total) {
                    finish();
                    added.incrementAndGet();
                } else if (additions.containsKey(added.get())) {
                    Objects.requireNonNull(additions.remove(added.get())).run();
                    added.incrementAndGet();
                }
            } finally {
                adding.unlock();
            }
        }
    }

    private boolean hasAddition() {
        return added.get() == total || additions.containsKey(added.get());
    }

    private void finish() {
        if (survey.finish()) {
            guess.confirm();
        } else {
            guess.refute();
        }
    }

    @Override
    public void close() {
        try {
            survey.close();
        } catch (IOException e) {
            throw text.error(e);
        }
    }
}
