package dev.sheaf.physical.runtime;

import static dev.sheaf.physical.PlanFixture.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkerPoolTest {
    private final WorkerPool pool = new WorkerPool(1);
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final AtomicBoolean isOver = new AtomicBoolean();

    @AfterEach
    void close() {
        isOver.set(true);
        eventually("all tasks end", pool::hasIdleWorker);
        pool.close();
    }

    private static void submit(WorkerPool.TaskQueue queue, int step, Runnable task) {
        queue.add(step, false, task);
        queue.dispatch();
    }

    /** Takes a slot until the result is released. */
    private Semaphore occupy(WorkerPool.TaskQueue queue) {
        var gate = new Semaphore(0);
        submit(queue, 0, gate::acquireUninterruptibly);
        return gate;
    }

    /** Works in slices of 2 ms until the test is over. */
    private void keepBusy(Runnable eachSlice) {
        WorkerPool.TaskQueue queue = pool.newQueue();
        submit(queue, 0, () -> {
            while (!isOver.get()) {
                eachSlice.run();
                LockSupport.parkNanos(2_000_000);
                queue.yieldSlot(0, _ -> false, false);
            }
        });
    }

    @Test
    void urgentTasksGoFirstAndThenTheLowestSteps() {
        WorkerPool.TaskQueue queue = pool.newQueue();
        Semaphore gate = occupy(queue);
        queue.add(5, false, () -> log.add("five"));
        queue.add(2, false, () -> log.add("two"));
        queue.add(9, true, () -> log.add("urgent"));
        gate.release();
        eventually("all have run", () -> log.size() == 3);
        assertThat(log).containsExactly("urgent", "two", "five");
    }

    @Test
    void noMoreTasksComputeThanThereAreSlots() throws InterruptedException {
        pool.setThreads(3);
        var computing = new AtomicInteger();
        var most = new AtomicInteger();
        var done = new CountDownLatch(40);
        for (int i = 0; i < 40; i++) {
            WorkerPool.TaskQueue queue = pool.newQueue();
            submit(queue, 0, () -> {
                for (int slice = 0; slice < 3; slice++) {
                    most.accumulateAndGet(computing.incrementAndGet(), Math::max);
                    LockSupport.parkNanos(200_000);
                    computing.decrementAndGet();
                    queue.yieldSlot(0, _ -> false, false);
                    queue.withoutSlot(0, Thread::yield);
                }
                done.countDown();
            });
        }
        done.await();
        assertThat(most.get()).isBetween(1, 3);
    }

    @Test
    void aFreshQueuePassesThoseThatHaveHadTime() throws InterruptedException {
        int heavy = 12;
        var slices = new AtomicInteger();
        for (int i = 0; i < heavy; i++) {
            keepBusy(slices::incrementAndGet);
        }
        eventually("all have had time", () -> slices.get() > 5 * heavy);
        var waits = new CopyOnWriteArrayList<Integer>();
        for (int i = 0; i < 11; i++) {
            var done = new Semaphore(0);
            int before = slices.get();
            submit(pool.newQueue(), 0, () -> {
                waits.add(slices.get() - before);
                done.release();
            });
            done.acquire();
        }
        // In turns, each would wait for a slice of every other queue.
        assertThat(waits.stream().sorted().toList().get(5)).isLessThan(heavy / 3);
    }

    @Test
    void anEndlessSupplyOfFreshQueuesStarvesNobody() {
        var slices = new AtomicInteger();
        keepBusy(slices::incrementAndGet);
        eventually("it has had time", () -> slices.get() > 10);
        submitFreshQueuesForEver();
        int before = slices.get();
        eventually("it goes on", () -> slices.get() > before + 5);
    }

    private void submitFreshQueuesForEver() {
        submit(pool.newQueue(), 0, () -> {
            if (!isOver.get()) {
                submitFreshQueuesForEver();
            }
        });
    }

    @Test
    void aWorkerMakesWayWithinItsQueueOnlyForAStepThatGoesFirst() {
        WorkerPool.TaskQueue queue = pool.newQueue();
        submit(queue, 0, () -> {
            submit(queue, 1, () -> log.add("one"));
            submit(queue, 2, () -> log.add("two"));
            queue.yieldSlot(0, _ -> false, false);
            log.add("kept");
            queue.yieldSlot(0, step -> step == 2, false);
            log.add("back");
        });
        eventually("all have run", () -> log.size() == 4);
        assertThat(log).containsExactly("kept", "two", "back", "one");
    }

    @Test
    void aWorkerThatHoldsALockGetsItsSlotBackFromOneThatNeedsTheLock() {
        var lock = new Object();
        WorkerPool.TaskQueue queue = pool.newQueue();
        submit(queue, 0, () -> {
            synchronized (lock) {
                submit(pool.newQueue(), 0, () -> {
                    synchronized (lock) {
                        log.add("second");
                    }
                });
                queue.yieldSlot(0, _ -> false, true);
                log.add("first");
            }
        });
        eventually("both have run", () -> log.size() == 2);
        assertThat(log).containsExactly("first", "second");
    }

    @Test
    void aTaskLeavesNeitherItsErrorNorItsInterruptToTheNext() {
        WorkerPool.TaskQueue queue = pool.newQueue();
        queue.add(0, false, () -> {
            Thread.currentThread().interrupt();
            throw new OutOfMemoryError();
        });
        submit(queue, 1, () -> log.add("interrupted: " + Thread.interrupted()));
        eventually("the second has run", () -> !log.isEmpty());
        assertThat(log).containsExactly("interrupted: false");
    }

    @Test
    void itIsIdleOnlyWithAFreeSlotAndNothingToRun() {
        WorkerPool.TaskQueue queue = pool.newQueue();
        assertThat(pool.hasIdleWorker()).isTrue();
        Semaphore gate = occupy(queue);
        submit(queue, 1, () -> log.add("queued"));
        assertThat(pool.hasIdleWorker()).isFalse();
        assertThat(queue.isActive()).isTrue();
        gate.release();
        eventually("it is idle", pool::hasIdleWorker);
        assertThat(log).containsExactly("queued");
        assertThat(queue.isActive()).isFalse();
    }

    @Test
    void aWaitingWorkerLeavesThePoolIdle() {
        WorkerPool.TaskQueue queue = pool.newQueue();
        submit(queue, 0, () -> {
            queue.withoutSlot(0, () -> log.add("idle meanwhile: " + pool.hasIdleWorker()));
            log.add("idle afterwards: " + pool.hasIdleWorker());
        });
        eventually("it goes on", () -> log.size() == 2);
        assertThat(log).containsExactly("idle meanwhile: true", "idle afterwards: false");
    }

    @Test
    void drainingNeedsNoSlot() {
        Semaphore gate = occupy(pool.newQueue());
        WorkerPool.TaskQueue queue = pool.newQueue();
        submit(queue, 0, () -> log.add(Thread.currentThread().getName()));
        queue.drain();
        gate.release();
        assertThat(log).containsExactly(Thread.currentThread().getName());
    }
}
