package dev.sheaf.streams;

import dev.sheaf.datasource.memory.ColumnSample;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.optimizer.sharing.IngestionSearch;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Estimates how fast a stream's rows arrive, by the stream's own time, and what they look like. The estimate in force
 * changes only when the measured rate has left it by a factor of two, so that a plan stands for long.
 */
final class Traffic {
    private static final double ASSUMED_ROWS_PER_SECOND = 1000;
    private static final ColumnStatistics ASSUMED_COLUMN = new ColumnStatistics(null, null, 10, 0, Long.BYTES);
    private static final double DRIFT = 2;

    /** Beyond this many seconds of measurements, the older ones count less. */
    private static final double MEMORY_SECONDS = 600;

    /** A sample of this size in which no value repeats is taken to come from a column without repeats. */
    private static final int TELLING_SAMPLE = 100;

    private final Layout layout;
    private double measuredRows;
    private double measuredSeconds;
    private double rowsPerSecond = ASSUMED_ROWS_PER_SECOND;
    private boolean isMeasured;
    private List<ColumnStatistics> columns;

    Traffic(Layout layout) {
        this.layout = layout;
        this.columns = Collections.nCopies(layout.fields().size(), ASSUMED_COLUMN);
    }

    /** Takes note of rows that moved the stream's time, or left it, and says whether the estimate in force changed. */
    boolean record(Arrival arrival, long before, long after) {
        if (after == TumblingWindows.NEVER || !arrival.layout().equals(layout)) {
            return false;
        }
        boolean isFirst = before == TumblingWindows.NEVER;
        double seconds = layout.seconds(
                Math.max((double) after - (double) (isFirst ? arrival.span().earliest() : before), 0));
        // The first rows only start the measurement, unless they span some time themselves.
        measuredRows += isFirst && seconds == 0 ? 0 : (double) arrival.rows();
        measuredSeconds += seconds;
        if (measuredSeconds > MEMORY_SECONDS) {
            measuredRows *= MEMORY_SECONDS / measuredSeconds;
            measuredSeconds = MEMORY_SECONDS;
        }
        double rate = measuredSeconds > 0 ? measuredRows / measuredSeconds : rowsPerSecond;
        boolean isNew = isFirst || (!isMeasured && measuredSeconds > 0);
        if (!isNew && rate < rowsPerSecond * DRIFT && rate > rowsPerSecond / DRIFT) {
            return false;
        }
        isMeasured = measuredSeconds > 0;
        rowsPerSecond = rate;
        Batch sample = arrival.sample();
        columns = IntStream.range(0, layout.fields().size())
                .mapToObj(field -> estimate(sample, field))
                .toList();
        return true;
    }

    private ColumnStatistics estimate(Batch sample, int field) {
        ColumnStatistics seen = ColumnSample.estimate(
                List.of(sample), sample.count(), field, layout.types().get(field));
        boolean isUnique = sample.count() >= TELLING_SAMPLE && seen.distinctCount() >= sample.count();
        return isUnique || field == layout.timeField()
                ? new ColumnStatistics(null, null, Double.NaN, seen.nullFraction(), seen.bytesPerRow())
                : seen;
    }

    boolean isMeasured() {
        return isMeasured;
    }

    double rowsPerSecond() {
        return rowsPerSecond;
    }

    Table rowsIn(Duration span) {
        return new EstimatedRows(layout, rowsPerSecond * IngestionSearch.seconds(span), columns);
    }
}
