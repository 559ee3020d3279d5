package dev.sheaf.exec.stop;

import dev.sheaf.error.SheafException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where long work asks whether to go on. Whoever starts work on a thread {@linkplain #during says} how to tell; the
 * parser, the optimizer, sorts and kernels pass a checkpoint every few milliseconds at least, without knowing whom they
 * work for. Outside such work, passing does nothing.
 *
 * <p>Passing may throw {@link Stopped}, and on a worker it may wait briefly so that other queries get their turn.
 */
public final class Checkpoint {
    private static final ScopedValue<Checkpoint> CURRENT = ScopedValue.newInstance();
    private static final int TICKS_PER_CHECK = 32;
    private static final int STEPS_PER_CHECK = 1 << 12;

    private final Runnable check;
    private int ticks;

    private Checkpoint(Runnable check) {
        this.check = check;
    }

    /** Does {@code work}, whose checkpoints run {@code check}. That stops it by throwing a {@link SheafException}. */
    public static <T extends @Nullable Object> T during(Runnable check, Supplier<T> work) {
        return ScopedValue.where(CURRENT, new Checkpoint(check)).call(work::get);
    }

    /** A check that runs {@code first}, and then the one that this thread's checkpoints run now. */
    public static Runnable including(Runnable first) {
        Runnable outer = CURRENT.isBound() ? CURRENT.get().check : () -> {};
        return () -> {
            first.run();
            outer.run();
        };
    }

    /** {@code work} with this thread's checkpoints, for another thread that this one waits for. */
    public static <T extends @Nullable Object> Supplier<T> carried(Supplier<T> work) {
        if (!CURRENT.isBound()) {
            return work;
        }
        Runnable check = CURRENT.get().check;
        return () -> during(check, work);
    }

    /** For steps of about a millisecond. It reads the clock. */
    public static void pass() {
        if (CURRENT.isBound()) {
            CURRENT.get().check();
        }
    }

    /** For steps of unknown cost, such as a row of a slow function or a node of a plan. Most calls only count. */
    public static void tick() {
        if (CURRENT.isBound()) {
            CURRENT.get().count();
        }
    }

    /** For a loop that ticks for every row: finding the thread's checkpoint costs more than a quick row does. */
    public static Checkpoint current() {
        return CURRENT.isBound() ? CURRENT.get() : new Checkpoint(() -> {});
    }

    /** As {@link #tick}. */
    public void count() {
        if (++ticks % TICKS_PER_CHECK == 0) {
            check();
        }
    }

    /** For tight loops that count their steps. Most calls only test {@code step}. */
    public static void at(int step) {
        if ((step & (STEPS_PER_CHECK - 1)) == STEPS_PER_CHECK - 1) {
            pass();
        }
    }

    private void check() {
        try {
            check.run();
        } catch (SheafException reason) {
            throw new Stopped(reason);
        }
    }
}
