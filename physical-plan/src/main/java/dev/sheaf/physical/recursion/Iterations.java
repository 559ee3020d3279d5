package dev.sheaf.physical.recursion;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.hash.GroupTable;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Loop;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.RowCollector;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One execution of a {@link RecursionExec}. Each iteration connects the step afresh, with new dynamic filters. */
final class Iterations {
    private static final int MAX_ITERATIONS = 1_000_000;

    private final RecursionExec exec;
    private final PipelineGraph graph;
    private final Loop loop;
    private final Worker worker;
    private final BatchConsumer output;
    private final @Nullable GroupTable seen;
    private final int[] groups = new int[Batch.CAPACITY];
    private final Selection unseen = new Selection();
    private final RowBuffer working;
    private boolean wantsMore = true;

    Iterations(RecursionExec exec, PipelineGraph graph, Loop loop, Worker worker, BatchConsumer output) {
        this.exec = exec;
        this.graph = graph;
        this.loop = loop;
        this.worker = worker;
        this.output = output;
        this.seen = exec.distinct() ? new GroupTable(exec.types(), loop.memory()) : null;
        this.working = new RowBuffer(exec.types(), 0, loop.memory());
    }

    /** Returns false if the rows stopped being wanted. */
    boolean run() {
        accept(loop.slots().set(0, working));
        if (continues()) {
            loop.slots().addAll(compute(exec.invariants(), loop.memory()));
        }
        LongAdder counter = graph.metrics(exec).counter("iterations");
        for (int iteration = 0; continues(); iteration++) {
            if (iteration > MAX_ITERATIONS) {
                throw new SheafException(
                        ErrorKind.RESOURCE,
                        "The recursive query still finds rows after the limit of " + MAX_ITERATIONS
                                + " iterations: it needs a condition that ends it, or UNION in place of UNION ALL if its rows repeat");
            }
            try (MemoryReservation memory = loop.memory().sibling()) {
                accept(compute(exec.step(), memory).getFirst());
            }
            counter.increment();
        }
        return wantsMore;
    }

    private boolean continues() {
        return wantsMore && working.size() > 0 && worker.isWanted();
    }

    private List<RowBuffer> compute(PhysicalPlan plan, MemoryReservation memory) {
        try (PipelineGraph iteration = graph.iteration(loop)) {
            plan.spools().forEach(spool -> spool.connect(iteration));
            var collectors = new ArrayList<RowCollector>();
            for (Exec root : plan.roots()) {
                collectors.add(new RowCollector(root.types(), memory));
                root.connect(iteration).into(graph.metrics(exec), collectors.getLast());
            }
            worker.runNested(iteration.finish());
            return collectors.stream().map(RowCollector::combine).toList();
        }
    }

    /** Makes the new ones of {@code rows} the working table, and passes them on. */
    private void accept(RowBuffer rows) {
        working.clear();
        // The rows of an abandoned iteration are incomplete, but then nothing takes them.
        rows.forEachSlice(0, rows.size(), (_, columns, all) -> {
            Selection added = seen == null ? all : keepUnseen(seen, columns, all);
            working.append(columns, added);
            wantsMore = wantsMore && output.push(new Batch(columns, added));
        });
    }

    private Selection keepUnseen(GroupTable table, Vector[] columns, Selection rows) {
        int known = table.size();
        table.findOrAdd(columns, rows, groups);
        var taken = new boolean[table.size() - known];
        int count = 0;
        for (int row = 0; row < rows.count(); row++) {
            if (groups[row] >= known && !taken[groups[row] - known]) {
                taken[groups[row] - known] = true;
                unseen.rows()[count++] = row;
            }
        }
        return unseen.setCount(count);
    }
}
