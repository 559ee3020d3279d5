package dev.sheaf.datasource.memory;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.ColumnStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Estimates a column's statistics from a fixed number of its rows, so that planning costs the same for any table. */
public final class ColumnSample {
    private static final int MAX_ROWS = 2048;

    private ColumnSample() {}

    /** {@code batches} are dense, and hold {@code rows} rows together. */
    public static ColumnStatistics estimate(List<Batch> batches, long rows, int field, DataType type) {
        long[] positions = positions(rows);
        List<Scalar> sample = new ArrayList<>();
        long first = 0;
        for (Batch batch : batches) {
            while (sample.size() < positions.length && positions[sample.size()] < first + batch.count()) {
                sample.add(batch.column(field).get((int) (positions[sample.size()] - first), type));
            }
            first += batch.count();
        }
        return estimate(sample, rows);
    }

    static ColumnStatistics estimate(RowGroupList groups, int field) {
        List<Scalar> sample = Arrays.stream(positions(groups.rows()))
                .mapToObj(position -> groups.value(position, field))
                .filter(Objects::nonNull)
                .toList();
        return estimate(sample, groups.rows());
    }

    private static ColumnStatistics estimate(List<Scalar> sample, long rows) {
        var frequencies = new TreeMap<Scalar, Integer>();
        sample.stream().filter(value -> !value.isNull()).forEach(value -> frequencies.merge(value, 1, Integer::sum));
        if (frequencies.isEmpty()) {
            return new ColumnStatistics(null, null, 1, sample.isEmpty() ? 0 : 1, Long.BYTES);
        }
        double values =
                frequencies.values().stream().mapToInt(Integer::intValue).sum();
        double seenOnce = Collections.frequency(frequencies.values(), 1);
        double sampledShare = (double) sample.size() / (double) rows;
        // The estimator of Haas and Stokes: the more values were seen only once, the more were not seen at all.
        double distinct = values * frequencies.size() / (values - seenOnce + seenOnce * sampledShare);
        double textBytes = sample.stream()
                .mapToInt(value -> value.bytes().length)
                .average()
                .orElse(0);
        return new ColumnStatistics(
                frequencies.firstKey(),
                frequencies.lastKey(),
                distinct,
                1 - values / sample.size(),
                Long.BYTES + textBytes);
    }

    /** One row from each stretch of the table. Its place varies, because a fixed stride would fall in with a cycle. */
    private static long[] positions(long rows) {
        long stretch = Math.max(1, Math.ceilDiv(rows, MAX_ROWS));
        var offsets = new SplittableRandom(rows);
        return LongStream.range(0, MAX_ROWS)
                .map(i -> i == 0 ? 0 : i * stretch + offsets.nextLong(stretch))
                .takeWhile(position -> position < rows)
                .toArray();
    }
}
