package dev.sheaf.datasource.format;

import dev.sheaf.logical.catalog.Table;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One query's leave to take the types of one large file of text from its first rows, and what came of that.
 *
 * <p>A scan of such a table is also the file's survey. It examines every value of a chunk before it emits any, and emits no
 * more once a chunk has other types. So no value is misread, but rows may be missing: whoever gives the leave must hold the
 * query's result back until the {@link #verdict} allows it. The survey is kept either way, if it gets to the end.
 */
public final class Guess {
    /** A smaller file is surveyed in less time than anyone notices. */
    private static final long MIN_FILE_BYTES = 8 << 20;

    /** What the scan has shown. */
    public enum Verdict {
        /** The chunks so far have the guessed types. */
        OPEN,
        /** The whole file has them. */
        RIGHT,
        WRONG
    }

    private final AtomicReference<Verdict> verdict = new AtomicReference<>(Verdict.OPEN);
    private final UnaryOperator<Table> disguise;
    private @Nullable Table table;

    public Guess() {
        this(UnaryOperator.identity());
    }

    /** One whose query is given another table in place of the guessed one, to learn how it would bind. */
    public Guess(UnaryOperator<Table> disguise) {
        this.disguise = disguise;
    }

    /** The table that {@code guesser} makes, or null if the files are to be surveyed first. For the thread that binds. */
    public @Nullable Table open(FileSet files, Supplier<@Nullable Table> guesser) {
        if (table != null
                || files.files().size() > 1
                || files.files().getFirst().size() < MIN_FILE_BYTES) {
            return null;
        }
        table = guesser.get();
        return table == null ? null : disguise.apply(table);
    }

    /** Null if nothing was guessed. */
    public @Nullable Table table() {
        return table;
    }

    public Verdict verdict() {
        return Objects.requireNonNull(verdict.get());
    }

    public void confirm() {
        verdict.compareAndSet(Verdict.OPEN, Verdict.RIGHT);
    }

    public void refute() {
        verdict.set(Verdict.WRONG);
    }
}
