package dev.sheaf.physical.window;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows that cannot rank among the first {@code count} of their partition, ahead of the window that ranks the rest.
 * Each worker remembers the best {@code count} values of the first sort key in each partition, and drops a row that is
 * behind them all. So it drops no row that ranks high enough, nor one that precedes such a row.
 *
 * <p>It only saves work. A worker that drops few rows, or is short of memory, passes on all that follow.
 *
 * @param dense whether ties count as one
 */
public record RankCutoffExec(Exec input, List<SortColumn> partitionBy, SortColumn key, int count, boolean dense)
        implements Exec {
    /** The best values are kept in order by insertion, which is quick only for so many. */
    public static final int MAX_COUNT = 1 << 10;

    private static final int MAX_WORDS = 1 << 22;

    /** It goes on only if it has dropped one in {@link #ROWS_PER_DROP} of the last so many rows. */
    private static final int ROWS_PER_TRIAL = 1 << 19;

    private static final int ROWS_PER_DROP = 8;

    @Override
    public List<DataType> types() {
        return input.types();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return count + (dense ? " values of " : " by ") + key + " partition=" + partitionBy;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        return input.connect(graph).through(this, (worker, output) -> new Dropping(worker.memory(name()), output));
    }

    private final class Dropping implements BatchConsumer {
        private final MemoryReservation memory;
        private final BatchConsumer output;
        private @Nullable Leaders leaders;
        private int tried;
        private int dropped;

        Dropping(MemoryReservation memory, BatchConsumer output) {
            this.memory = memory;
            this.output = output;
            this.leaders = new Leaders(partitionBy, key, count, dense, memory);
        }

        @Override
        public boolean push(Batch batch) {
            if (leaders != null && !isWorthwhile(leaders, batch)) {
                leaders = null;
                memory.close();
            }
            if (leaders == null) {
                return output.push(batch);
            }
            Selection kept = leaders.contenders(batch);
            tried += batch.count();
            dropped += batch.count() - kept.count();
            return output.push(new Batch(batch.columns(), kept));
        }

        private boolean isWorthwhile(Leaders current, Batch next) {
            if (tried >= ROWS_PER_TRIAL) {
                if (dropped < tried / ROWS_PER_DROP) {
                    return false;
                }
                tried = 0;
                dropped = 0;
            }
            return current.words() <= MAX_WORDS && memory.expect(memory.held() + current.bytesToAdd(next.count()));
        }
    }
}
