package dev.sheaf.physical.join;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a {@link HashJoinExec}. If the build side fits the budget it becomes a {@link JoinTable}, which the
 * probe rows stream past. If not, both sides go to a {@link SpilledJoin}.
 *
 * <p>As a source it has the rows that follow all probing: the build rows in the modes that put them out, or every row
 * of a join that spilled.
 */
final class JoinExecution implements Source, AutoCloseable {
    private final HashJoinExec join;
    private final JoinTable table;
    private final Overflow overflow;
    private final SpilledJoin partitions;

    private volatile boolean spills;

    JoinExecution(HashJoinExec join, JoinTable table, PipelineGraph graph) {
        this.join = join;
        this.table = table;
        this.overflow = new Overflow(join, graph);
        this.partitions = new SpilledJoin(join, overflow, 0);
    }

    BatchConsumer openBuild(Worker worker) {
        Supplier<BuildCollector.Part> lentPart = table.collector().parts().lendTo(worker);
        return new BatchConsumer() {
            private @Nullable BatchConsumer writer;

            @Override
            public boolean push(Batch batch) {
                BuildCollector.Part part = lentPart.get();
                if (writer != null) {
                    part.moveTo(writer);
                    return writer.push(batch);
                }
                part.add(batch, worker.morsel());
                if (spills || !part.hasRoomToGrow()) {
                    spills = true;
                    writer = partitions.openBuild();
                    part.moveTo(writer);
                }
                return true;
            }
        };
    }

    /** The first phase after the build rows, which only spares {@link #endBuildInput} some serial work. */
    Work concatenating() {
        BuildCollector collector = table.collector();
        return Work.of(
                () -> spills ? 0 : collector.concatenation().columnsToCopyAhead(),
                column -> collector.concatenation().copy(column));
    }

    /** Returns the number of parts to {@link #finishBuild}. */
    int endBuildInput() {
        spills = spills || !table.prepareIndex();
        return spills ? 1 : table.seal();
    }

    void finishBuild(int part) {
        if (!spills) {
            table.fill(part);
            return;
        }
        table.moveTo(partitions.openBuild());
        partitions.sealBuild();
        partitions.surveyKeys(table.bounds(), table.memory());
    }

    BatchConsumer openProbe(Worker worker, BatchConsumer output) {
        return spills ? partitions.openProbe() : table.openProbe(worker.memory(join.name()), output);
    }

    @Override
    public int begin() {
        if (spills) {
            return partitions.sealProbe();
        }
        return join.mode().emitsBuildRows() ? new BuildRows(join, table).morsels() : 0;
    }

    @Override
    public Work.Task open(Worker worker, BatchConsumer output) {
        return spills
                ? partition -> partitions.join(partition, output)
                : new BuildRows(join, table).open(worker.memory(join.name()), output);
    }

    @Override
    public void close() {
        table.close();
        overflow.close();
    }
}
