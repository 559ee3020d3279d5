package dev.sheaf.physical.join;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.operator.LoopInputExec;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.Loop;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join of any kind on any condition. Without keys every pair is a candidate, which makes it a nested-loop join.
 *
 * @param residual what a pair must meet besides the keys, over the probe columns followed by the build columns
 * @param markTest over the same columns; a mark is its three-valued OR over the row's matches
 */
public record HashJoinExec(
        JoinMode mode,
        Exec probe,
        Exec build,
        List<JoinKey> keys,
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
                + (keys.isEmpty() ? " nested loop" : " keys=" + keys)
                + (residual == null ? "" : " residual=" + residual)
                + (markTest == null ? "" : " test=" + markTest);
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        if (!mode.emitsBuildRows() && LoopInputExec.isInvariant(build)) {
            return connectInLoop(graph, graph.loop());
        }
        MemoryReservation memory = graph.memory(name());
        var table = new JoinTable(this, graph, memory);
        Flow probed = buildAndProbe(table, graph);
        if (!mode.emitsBuildRows()) {
            return probed.onEnd(memory::close);
        }
        Flow buildRows = graph.from(this, new BuildRows(this, table)).onEnd(memory::close);
        if (!mode.emitsPairs()) {
            probed.into(new Metrics(), _ -> _ -> true).forEach(buildRows::after);
            return buildRows;
        }
        probed.steps().forEach(buildRows::after);
        return Flow.union(List.of(probed, buildRows));
    }

    /** The first iteration of a recursion builds the table for all. */
    private Flow connectInLoop(PipelineGraph graph, Loop loop) {
        if (loop.kept(this) instanceof JoinTable built) {
            return probing(built, probe.connect(graph));
        }
        var table = new JoinTable(this, graph, loop.memory());
        loop.keep(this, table);
        return buildAndProbe(table, graph);
    }

    private Flow buildAndProbe(JoinTable table, PipelineGraph graph) {
        Step built = build.connect(graph).into(this, table.collector(), Work.of(table::seal, table::fill));
        for (JoinKey key : keys) {
            if (key.filter() != null) {
                graph.setPublisher(key.filter(), built);
            }
        }
        return probing(table, probe.connect(graph).after(built));
    }

    private Flow probing(JoinTable table, Flow rows) {
        return rows.through(this, (worker, output) -> {
            var matches = new Matches(this, table, worker.memory(name()));
            return mode.emitsPairs()
                    ? new PairProbe(mode, table, matches, output)
                    : new ExistenceProbe(this, table, matches, worker.memory(name()), output);
        });
    }
}
