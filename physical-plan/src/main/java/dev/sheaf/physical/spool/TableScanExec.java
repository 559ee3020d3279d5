package dev.sheaf.physical.spool;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Step;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanReader;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's scan as a node of the plan. With several readers it stands only under a {@link SpoolExec}. */
public record TableScanExec(ScanExec scan) implements Exec {
    @Override
    public List<DataType> types() {
        return scan.request().readers().getFirst().types();
    }

    @Override
    public List<Exec> inputs() {
        return List.of();
    }

    @Override
    public String name() {
        return scan.getClass().getSimpleName();
    }

    @Override
    public String describe() {
        List<ScanReader> readers = scan.request().readers();
        return scan.describe() + " " + (readers.size() == 1 ? readers.getFirst() : "readers=" + readers.size());
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return spool(graph).reader(0, this, false);
    }

    Spool spool(PipelineGraph graph) {
        var spool = new Spool(graph, scan.request().readers(), name());
        var pass = new Pass(scan, spool, graph.metrics(this), graph);
        Step early = scan.startsEarly() ? graph.step(this, Work.serial(pass::startEarly)) : null;
        Step step = graph.step(this, pass);
        if (early != null) {
            step.needs(early);
        }
        step.onEnd(pass::close);
        spool.setProducers(List.of(step));
        return spool;
    }

    private static final class Pass implements Work, ScanContext {
        private final ScanExec scan;
        private final Spool spool;
        private final Metrics metrics;
        private final PipelineGraph graph;
        private @Nullable Morsels morsels;

        Pass(ScanExec scan, Spool spool, Metrics metrics, PipelineGraph graph) {
            this.scan = scan;
            this.spool = spool;
            this.metrics = metrics;
            this.graph = graph;
        }

        @Override
        public Metrics metrics() {
            return metrics;
        }

        @Override
        public int threads() {
            return graph.threads();
        }

        @Override
        public boolean isAttached(int reader) {
            return spool.isAttached(reader);
        }

        @Override
        public SharedBound bound(DynamicFilter filter) {
            return graph.bound(filter);
        }

        @Override
        public boolean isOrderFree() {
            return spool.isOrderFree();
        }

        void startEarly() {
            morsels = scan.start(this);
            morsels.prefetch();
        }

        @Override
        public int begin() {
            morsels = morsels != null ? morsels : scan.start(this);
            return morsels.count();
        }

        @Override
        public Task open(Worker worker) {
            FanOut output = spool.open(worker, metrics);
            Morsels pass = Objects.requireNonNull(morsels);
            Morsels.Reader reader =
                    pass.open(output, worker.memory(scan.getClass().getSimpleName()));
            return new Task() {
                @Override
                public boolean run(int morsel) {
                    reader.read(morsel);
                    output.flush();
                    return spool.hasReaders() && !pass.isExhausted();
                }

                @Override
                public void close() {
                    reader.close();
                }
            };
        }

        void close() {
            if (morsels != null) {
                morsels.close();
            }
        }
    }
}
