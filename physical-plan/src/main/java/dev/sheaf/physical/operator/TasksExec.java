package dev.sheaf.physical.operator;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.List;
import java.util.function.IntConsumer;

/** Runs numbered tasks on the workers, for work that is no query. It gives no rows, and ends when they have. */
public record TasksExec(int count, IntConsumer task) implements Exec {
    @Override
    public List<DataType> types() {
        return List.of();
    }

    @Override
    public List<Exec> inputs() {
        return List.of();
    }

    @Override
    public String describe() {
        return count + " tasks";
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return graph.from(this, new Source() {
            @Override
            public int begin() {
                return count;
            }

            @Override
            public Work.Task open(Worker worker, BatchConsumer output) {
                return morsel -> {
                    task.accept(morsel);
                    return true;
                };
            }
        });
    }
}
