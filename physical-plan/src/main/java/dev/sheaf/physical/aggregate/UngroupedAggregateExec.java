package dev.sheaf.physical.aggregate;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates all rows into one.
 *
 * @param filter if every aggregate is a MIN or a MAX, gets their values so far, with one term for each
 */
public record UngroupedAggregateExec(
        Exec input,
        List<AggregateSpec> aggregates,
        @Nullable DynamicFilter filter) implements Exec {
    private static final int[] ONLY_GROUP = {0};

    @Override
    public List<DataType> types() {
        return aggregates.stream().map(AggregateSpec::type).toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return aggregates + (filter == null ? "" : " produces=" + filter.name());
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var state =
                new State(graph.memory(name()), filter == null ? null : new MinMaxBound(filter, graph.bound(filter)));
        List<Step> inputs = input.connect(graph)
                .inAnyOrder(AggregateSpec.ignoreOrder(aggregates))
                .into(graph.metrics(this), state::openPartial);
        Flow result = graph.from(this, state).onEnd(state.memory::close);
        inputs.forEach(result::after);
        return result;
    }

    private final class State implements Source {
        private final KeptStates states = KeptStates.of(aggregates);
        private final MemoryReservation memory;
        private final @Nullable MinMaxBound extremes;
        private final Queue<Accumulators> partials = new ConcurrentLinkedQueue<>();

        State(MemoryReservation memory, @Nullable MinMaxBound extremes) {
            this.memory = memory;
            this.extremes = extremes;
        }

        private Accumulators newAccumulators() {
            var accumulators = new Accumulators(states, memory);
            accumulators.ensureGroups(1);
            return accumulators;
        }

        BatchConsumer openPartial(Worker worker) {
            Accumulators partial = newAccumulators();
            partials.add(partial);
            MemoryReservation scratch = worker.memory(name());
            var inputs = new AggregateInputs(states.kept(), scratch);
            FlatVector[] soFar = FlatVector.allocate(extremes == null ? List.of() : types(), scratch);
            return batch -> {
                inputs.feed(
                        batch,
                        (aggregate, arguments, rows) -> partial.get(aggregate).addUngrouped(arguments, rows));
                if (extremes != null && extremes.isWanted()) {
                    partial.writeResults(ONLY_GROUP, 1, soFar);
                    extremes.offer(IntStream.range(0, soFar.length)
                            .mapToObj(i -> soFar[i].get(0, aggregates.get(i).type()))
                            .toList());
                }
                return true;
            };
        }

        @Override
        public int begin() {
            return 1;
        }

        @Override
        public Work.Task open(Worker worker, BatchConsumer output) {
            return _ -> {
                Accumulators total = newAccumulators();
                FlatVector[][] moved = states.vectors(memory);
                partials.forEach(partial -> total.merge(partial, ONLY_GROUP, ONLY_GROUP, 1, moved));
                FlatVector[] results = FlatVector.allocate(types(), memory);
                total.writeResults(ONLY_GROUP, 1, results);
                return output.push(
                        new Batch(Arrays.copyOf(results, results.length, Vector[].class), Selection.first(1)));
            };
        }
    }
}
