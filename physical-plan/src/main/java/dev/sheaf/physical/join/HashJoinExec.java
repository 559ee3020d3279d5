package dev.sheaf.physical.join;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.operator.LoopInputExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.Loop;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Sink;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join of any kind on any condition. Without keys or ranges every pair is a candidate, which makes it a nested-loop
 * join.
 *
 * @param residual what a pair must meet besides the keys, over the probe columns followed by the build columns
 * @param markTest over the same columns; a mark is its three-valued OR over the row's matches
 */
public record HashJoinExec(
        JoinMode mode,
        Exec probe,
        Exec build,
        List<JoinKey> keys,
        List<JoinRange> ranges,
        @Nullable BoundExpr residual,
        @Nullable BoundExpr markTest)
        implements Exec {
    @Override
    public List<DataType> types() {
        var types = new ArrayList<DataType>();
        if (mode.emitsPairs() || !mode.emitsBuildRows()) {
            types.addAll(probe.types());
        }
        if (mode.emitsPairs() || mode.emitsBuildRows()) {
            types.addAll(build.types());
        }
        if (mode.appendsMark()) {
            types.add(DataType.BOOLEAN);
        }
        return types;
    }

    @Override
    public List<Exec> inputs() {
        return List.of(probe, build);
    }

    @Override
    public String describe() {
        return mode
                + (keys.isEmpty() ? (searchesRanges() ? "" : " nested loop") : " keys=" + keys)
                + (ranges.isEmpty() ? "" : " ranges=" + ranges)
                + (residual == null ? "" : " residual=" + residual)
                + (markTest == null ? "" : " test=" + markTest);
    }

    /** Whether its ranges narrow down the candidates. Without a residual they come from a filter above, and only skip rows. */
    boolean searchesRanges() {
        return !ranges.isEmpty() && residual != null;
    }

    /** Whether it is an IN of rows, where NULLs let rows with different keys match in part. */
    boolean matchesPartially() {
        return mode == JoinMode.NULL_AWARE_MARK && keys.size() > 1;
    }

    /** Those of the keys, and then of the ranges. */
    private Stream<@Nullable DynamicFilter> filters() {
        return Stream.concat(keys.stream().map(JoinKey::filter), ranges.stream().map(JoinRange::filter));
    }

    @Override
    public boolean isRowWise() {
        return true;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        if (!mode.emitsBuildRows() && LoopInputExec.isInvariant(build)) {
            return connectInLoop(graph, graph.loop());
        }
        JoinTable table = newTable(graph, graph.memory(name()));
        var state = new JoinExecution(this, table, graph);
        Step built = build.connect(graph)
                .into(this, state::openBuild, state.concatenating(), Work.of(state::endBuildInput, state::finishBuild));
        Flow probed = probeAfter(built, table, graph).through(this, state::openProbe);
        Flow rest = graph.from(this, state).onEnd(state::close);
        probed.steps().forEach(rest::after);
        if (!mode.emitsBuildRows()) {
            probed.onEnd(table::close);
        } else if (!mode.emitsPairs()) {
            probed.into(new Metrics(), _ -> _ -> true);
            return rest;
        }
        return Flow.union(List.of(probed, rest));
    }

    /** The first iteration of a recursion builds the table for all. It does not spill: its rows are in memory anyway. */
    private Flow connectInLoop(PipelineGraph graph, Loop loop) {
        if (loop.kept(this) instanceof JoinTable built) {
            return probing(built, probe.connect(graph));
        }
        JoinTable table = newTable(graph, loop.memory().child());
        loop.keep(this, table);
        Sink sink = worker -> {
            BuildCollector.Part part = table.collector().parts().add();
            return batch -> {
                part.add(batch, worker.morsel());
                return true;
            };
        };
        Step built = build.connect(graph)
                .into(this, sink, Work.serial(table::prepareIndex), Work.of(table::seal, table::fill));
        return probing(table, probeAfter(built, table, graph));
    }

    private JoinTable newTable(PipelineGraph graph, MemoryReservation memory) {
        List<SharedBound> bounds = filters()
                .map(filter -> filter == null ? new SharedBound() : graph.bound(filter))
                .toList();
        return new JoinTable(this, bounds, graph.threads(), memory);
    }

    private Flow probeAfter(Step built, JoinTable table, PipelineGraph graph) {
        built.onEnd(table::settle);
        filters().filter(Objects::nonNull).forEach(filter -> graph.setPublisher(filter, built));
        return probe.connect(graph).after(built);
    }

    private Flow probing(JoinTable table, Flow rows) {
        return rows.through(this, (worker, output) -> table.openProbe(worker.memory(name()), output));
    }
}
