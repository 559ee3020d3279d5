package dev.sheaf.physical.operator;

import dev.sheaf.exec.function.BatchTransform;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The instances of one {@link TransformExec} in one execution, and the source of the pipeline that finishes them. A
 * worker borrows one for each morsel, because workers leave a paused step and others come, and should not each open one.
 */
final class TransformInstances implements Source {
    private final BatchTransform transform;
    private final MemoryReservation memory;
    private final List<Slot> opened = new CopyOnWriteArrayList<>();
    private final Deque<Slot> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean isSatisfied;

    TransformInstances(BatchTransform transform, MemoryReservation memory) {
        this.transform = transform;
        this.memory = memory;
    }

    /** One worker's operator in a pipeline of the input. */
    BatchConsumer pushing(Worker worker, BatchConsumer output) {
        return new Borrower(worker, output);
    }

    /** Without input, one instance is opened here, since it may still have rows to give. */
    @Override
    public int begin() {
        return Math.max(opened.size(), 1);
    }

    @Override
    public Work.Task open(Worker worker, BatchConsumer output) {
        return morsel -> {
            Slot slot = opened.isEmpty() ? add() : opened.get(morsel);
            BatchTransform.Instance instance = slot.lendTo(worker, output);
            if (!isSatisfied) {
                instance.finish();
            }
            slot.close();
            return true;
        };
    }

    private Slot add() {
        var slot = new Slot();
        opened.add(slot);
        return slot;
    }

    /** Closes the instances that a failed or stopped query leaves. Each is closed, and the first failure is thrown. */
    void close() {
        RuntimeException failure = null;
        for (int i = 0; i < opened.size(); i++) {
            try {
                opened.get(i).close();
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private final class Borrower implements BatchConsumer {
        private final Worker worker;
        private final BatchConsumer output;
        private @Nullable Slot borrowed;

        Borrower(Worker worker, BatchConsumer output) {
            this.worker = worker;
            this.output = output;
            worker.afterEachMorsel(this::giveBack);
        }

        @Override
        public boolean push(Batch batch) {
            if (borrowed == null) {
                borrowed = Objects.requireNonNullElseGet(idle.pollFirst(), TransformInstances.this::add);
            }
            BatchTransform.Instance instance = borrowed.lendTo(worker, output);
            if (!isSatisfied) {
                instance.push(batch);
            }
            return !isSatisfied;
        }

        private void giveBack() {
            if (borrowed != null) {
                idle.addFirst(borrowed);
                borrowed = null;
            }
        }
    }

    /** An instance, and the way to the operators of whichever worker has it. */
    private final class Slot implements BatchTransform.Output {
        private BatchTransform.@Nullable Instance instance;
        private @Nullable Worker worker;
        private BatchConsumer output = _ -> false;

        BatchTransform.Instance lendTo(Worker borrower, BatchConsumer itsOutput) {
            worker = borrower;
            output = itsOutput;
            if (instance == null) {
                instance = transform.open(this, memory.child());
            }
            return instance;
        }

        @Override
        public boolean push(Batch batch) {
            if (!output.push(batch)) {
                isSatisfied = true;
            }
            return isWanted();
        }

        @Override
        public boolean isWanted() {
            return !isSatisfied && worker != null && worker.isWanted();
        }

        void close() {
            try (BatchTransform.Instance _ = instance) {
                instance = null;
            }
        }
    }
}
