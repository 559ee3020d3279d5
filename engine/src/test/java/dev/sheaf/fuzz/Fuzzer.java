package dev.sheaf.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowingConsumer;

/**
 * Feeds generated inputs to a target, which must return or throw a {@link SheafException} that explains itself.
 *
 * <p>Round {@code n} draws its input from the seed {@code fuzz.seed + n} alone, so a fault that is reported with a seed
 * is the first round of a run with {@code -Dfuzz.seed} set to it. {@code -Dfuzz.seconds} replaces the fixed number of
 * rounds by a time.
 */
public final class Fuzzer {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 0);
    private static final Duration LONG_RUN = Duration.ofSeconds(Long.getLong("fuzz.seconds", 0));

    /** Far more than any small input needs, even on a busy machine. */
    private static final Duration HANG = Duration.ofSeconds(60);

    private static final int MAX_SHOWN = 1500;

    /** The first report of each kind of fault, by where it was thrown. */
    private final Map<String, String> faults = new LinkedHashMap<>();

    private int accepted;
    private int refused;

    private Fuzzer() {}

    /** Fails with each kind of fault, and also if the inputs were all accepted or all refused, which tests little. */
    public static <T> void run(int briefRounds, Function<Random, T> inputs, ThrowingConsumer<T> target) {
        var fuzzer = new Fuzzer();
        long end = System.nanoTime() + LONG_RUN.toNanos();
        ExecutorService thread =
                Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
        try {
            for (long round = 0; LONG_RUN.isZero() ? round < briefRounds : System.nanoTime() - end < 0; round++) {
                long seed = FIRST_SEED + round;
                // Random's own first draws are nearly the same for neighbouring seeds.
                T input = inputs.apply(new Random(new SplittableRandom(seed).nextLong()));
                if (!fuzzer.awaitRound(thread.submit(() -> target.accept(input)), seed, input)) {
                    break;
                }
            }
        } finally {
            thread.shutdownNow();
        }
        fuzzer.report();
    }

    /** Returns false if the round hangs. */
    private boolean awaitRound(Future<?> round, long seed, Object input) {
        try {
            round.get(HANG.toSeconds(), TimeUnit.SECONDS);
            accepted++;
        } catch (ExecutionException e) {
            if (isClear(e.getCause())) {
                refused++;
            } else {
                record(e.getCause(), seed, input);
            }
        } catch (TimeoutException | InterruptedException e) {
            record(e, seed, input);
            return false;
        }
        return true;
    }

    /** An exhausted heap or stack is a fault even when it has been caught and reworded. */
    private static boolean isClear(Throwable failure) {
        return failure instanceof SheafException known
                && known.kind() != ErrorKind.INTERNAL
                && !known.getMessage().isBlank()
                && !(rootCause(known) instanceof VirtualMachineError);
    }

    private static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    private void record(Throwable failure, long seed, Object input) {
        Throwable cause = rootCause(failure);
        String place = Arrays.stream(cause.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.sheaf"))
                .limit(3)
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .collect(Collectors.joining(" < "));
        String shown = String.valueOf(input);
        faults.putIfAbsent(
                cause.getClass() + place,
                "-Dfuzz.seed=%d: %s%n  at %s%n  for %s"
                        .formatted(seed, cause, place, shown.substring(0, Math.min(shown.length(), MAX_SHOWN))));
    }

    private void report() {
        if (!LONG_RUN.isZero()) {
            System.out.printf("%d inputs accepted, %d refused, %d kinds of fault%n", accepted, refused, faults.size());
        }
        assertThat(faults)
                .withFailMessage(() -> String.join("\n", faults.values()))
                .isEmpty();
        assertThat(accepted).as("accepted inputs").isPositive();
        assertThat(refused).as("refused inputs").isPositive();
    }
}
