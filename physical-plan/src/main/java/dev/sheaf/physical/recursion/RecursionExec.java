package dev.sheaf.physical.recursion;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.Loop;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.RowCollector;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.runtime.PhysicalPlan;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts out the rows of its first source, and then those that {@code step} makes of the latest rows, until there are no
 * more. Each iteration's rows are passed on before the next begins, so a limit above ends an endless recursion.
 *
 * @param sources fill the first slots of the {@link Loop}
 * @param invariants its roots fill the other slots, before the first iteration
 * @param distinct whether a row that has been put out before is dropped
 */
public record RecursionExec(List<Exec> sources, PhysicalPlan invariants, PhysicalPlan step, boolean distinct)
        implements Exec {

    @Override
    public List<DataType> types() {
        return sources.getFirst().types();
    }

    @Override
    public List<Exec> inputs() {
        var inputs = new ArrayList<>(sources);
        for (PhysicalPlan plan : List.of(invariants, step)) {
            plan.spools().forEach(spool -> inputs.add(spool.input()));
            inputs.addAll(plan.roots());
        }
        return inputs;
    }

    @Override
    public String describe() {
        return distinct ? "UNION" : "UNION ALL";
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        MemoryReservation memory = graph.memory(name());
        var collectors = new ArrayList<RowCollector>();
        var collecting = new ArrayList<Step>();
        for (Exec source : sources) {
            collectors.add(new RowCollector(source.types(), memory));
            collecting.addAll(source.connect(graph).into(graph.metrics(this), collectors.getLast()));
        }
        Flow flow = graph.from(this, new Source() {
            @Override
            public int begin() {
                return 1;
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                return _ -> {
                    var loop = new Loop(
                            collectors.stream().map(RowCollector::combine).toList(), memory);
                    return new Iterations(RecursionExec.this, graph, loop, worker, output).run();
                };
            }
        });
        collecting.forEach(flow::after);
        return flow.onEnd(memory::close);
    }
}
