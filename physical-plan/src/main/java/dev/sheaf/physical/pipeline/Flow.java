package dev.sheaf.physical.pipeline;

import dev.sheaf.physical.metrics.Metrics;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** The pipelines that carry one operator's output and have no sink yet. There are several after a union. */
public final class Flow {
    private final PipelineGraph graph;
    private final List<Pipeline> pipelines;

    Flow(PipelineGraph graph, List<Pipeline> pipelines) {
        this.graph = graph;
        this.pipelines = pipelines;
    }

    public static Flow union(List<Flow> flows) {
        return new Flow(
                flows.getFirst().graph,
                flows.stream().flatMap(flow -> flow.pipelines.stream()).toList());
    }

    public List<Step> steps() {
        return pipelines.stream().map(Pipeline::step).toList();
    }

    public Flow through(Exec exec, Operator operator) {
        return throughEach(exec, _ -> operator);
    }

    /** As {@link #through}, with an operator for each pipeline, by its position among the branches. */
    public Flow throughEach(Exec exec, IntFunction<Operator> operators) {
        for (int i = 0; i < pipelines.size(); i++) {
            pipelines.get(i).add(graph.metrics(exec), operators.apply(i));
            pipelines.get(i).isRowWise &= exec.isRowWise();
        }
        return this;
    }

    /** Makes every pipeline wait for {@code input}. */
    public Flow after(Step input) {
        pipelines.forEach(pipeline -> pipeline.step().needs(input));
        return this;
    }

    /** Makes the pipelines run one after the other, so that rows arrive in the order of the branches. */
    public Flow inSequence() {
        for (int i = 1; i < pipelines.size(); i++) {
            pipelines.get(i).step().needs(pipelines.get(i - 1).step());
        }
        return this;
    }

    /** Makes one worker at a time carry all the rows, in their order. */
    public Flow serially() {
        for (Pipeline pipeline : pipelines) {
            pipeline.step().makeSerial();
            pipeline.isRowWise = false;
        }
        return inSequence();
    }

    /** Says whether the sink that comes next gives the same result for any order of its rows. */
    public Flow inAnyOrder(boolean sinkIgnoresOrder) {
        pipelines.forEach(pipeline -> pipeline.sinkIgnoresOrder = sinkIgnoresOrder);
        return this;
    }

    /** Runs {@code cleanup} once all the pipelines have ended. */
    public Flow onEnd(Runnable cleanup) {
        var running = new AtomicInteger(pipelines.size());
        for (Pipeline pipeline : pipelines) {
            pipeline.step().onEnd(() -> {
                if (running.decrementAndGet() == 0) {
                    cleanup.run();
                }
            });
        }
        return this;
    }

    /** Ends the pipelines, and returns their steps. */
    public List<Step> into(Metrics metrics, Sink sink) {
        pipelines.forEach(pipeline -> pipeline.add(metrics, (worker, _) -> sink.open(worker)));
        return steps();
    }

    /** Ends the pipelines, and returns the last of {@code phases}, which follow them one by one. */
    public Step into(Exec exec, Sink sink, Work... phases) {
        List<Step> previous = into(graph.metrics(exec), sink);
        for (Work phase : phases) {
            Step step = graph.step(exec, phase);
            previous.forEach(step::needs);
            previous = List.of(step);
        }
        return previous.getFirst();
    }
}
