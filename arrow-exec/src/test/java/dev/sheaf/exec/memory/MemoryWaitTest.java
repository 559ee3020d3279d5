package dev.sheaf.exec.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.stop.Stopped;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two executions of different databases, under a ceiling of 100 bytes. */
@Timeout(60)
class MemoryWaitTest {
    private final MemoryCeiling ceiling = new MemoryCeiling(100);
    private final MemoryAccount older = ceiling.newBudget().account();
    private final MemoryAccount younger = ceiling.newBudget().account();
    private final MemoryReservation ofOlder = older.reservation("Older");
    private final MemoryReservation ofYounger = younger.reservation("Younger");

    @Test
    void aRequestWaitsForAnExecutionThatMakesProgress() {
        ofOlder.reserve(80);
        var polls = new AtomicInteger();
        reserveWhile(ofYounger, 50, () -> {
            older.noteProgress(System.nanoTime());
            if (polls.incrementAndGet() == 40) {
                ofOlder.close();
            }
        });
        assertThat(polls).hasValue(40);
        assertThat(ceiling.used()).isEqualTo(50);
    }

    @Test
    void aWaitCanBeStopped() {
        ofOlder.reserve(80);
        assertThatThrownBy(() -> reserveWhile(ofYounger, 50, () -> {
                    throw new SheafException(ErrorKind.CANCELLED, "Timed out");
                }))
                .isInstanceOf(Stopped.class);
        assertThat(younger.isWaiting()).isFalse();
        assertThat(ceiling.tally.expected).hasValue(0);
    }

    @Test
    void aPausedExecutionIsNotWaitedForLong() {
        ofOlder.reserve(80);
        assertThatThrownBy(() -> ofYounger.reserve(50)).hasMessageContaining("Younger needs 50");
        assertThat(younger.awaitSecondChance()).isFalse();
    }

    @Test
    void whenAllWaitTheYoungestGivesWay() {
        assertGivesWay(younger, ofYounger, older, ofOlder);
    }

    @Test
    void anExecutionThatHasDeliveredRowsDoesNotGiveWay() {
        younger.noteDelivery();
        assertGivesWay(older, ofOlder, younger, ofYounger);
    }

    private static void assertGivesWay(
            MemoryAccount loser, MemoryReservation ofLoser, MemoryAccount winner, MemoryReservation ofWinner) {
        ofLoser.reserve(50);
        ofWinner.reserve(50);
        var won = CompletableFuture.runAsync(
                () -> {
                    reserveWhile(ofWinner, 30, () -> loser.noteProgress(System.nanoTime()));
                    ofWinner.close();
                    winner.close();
                },
                task -> Thread.ofPlatform().start(task));
        while (!winner.isWaiting()) {
            MemoryWait.pause();
        }
        assertThatThrownBy(() -> ofLoser.reserve(30)).hasMessageContaining("Out of memory");
        ofLoser.close();
        assertThat(loser.awaitSecondChance()).isTrue();
        ofLoser.reserve(80);
        won.join();
    }

    private static void reserveWhile(MemoryReservation memory, long bytes, Runnable atEachPoll) {
        Checkpoint.during(atEachPoll, () -> {
            memory.reserve(bytes);
            return memory;
        });
    }
}
