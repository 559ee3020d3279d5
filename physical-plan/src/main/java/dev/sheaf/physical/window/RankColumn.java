package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Vector;

/** {@code row_number}, {@code rank} and their kin. */
final class RankColumn implements WindowColumn {
    private final Ranking ranking;
    private final long earlierRows;
    private final Runs partitions;
    private final Runs peers;
    private final FixedVector results;

    /** Only {@code row_number} and {@code rank} can go on from {@code earlierRows} that are not in {@code input}. */
    RankColumn(Ranking ranking, Partitions input, long earlierRows) {
        this.earlierRows = earlierRows;
        this.ranking = ranking;
        this.partitions = input.extents();
        this.peers = ranking == Ranking.ROW_NUMBER ? partitions : input.peers();
        this.results = new FixedVector(Batch.CAPACITY, input.memory());
    }

    @Override
    public Vector compute(int first, int count) {
        long[] values = results.values();
        for (int i = 0; i < count; i++) {
            values[i] = bits(first + i);
        }
        return results;
    }

    private long bits(int position) {
        int start = partitions.start(position);
        int size = partitions.end(position) - start;
        return switch (ranking) {
            case ROW_NUMBER -> earlierRows + position - start + 1;
            case RANK -> earlierRows + peers.start(position) - start + 1;
            case DENSE_RANK -> peers.number(position) - peers.number(start) + 1L;
            case PERCENT_RANK -> share(peers.start(position) - start, size - 1);
            case CUME_DIST -> share(peers.end(position) - start, size);
        };
    }

    /** The bits of a DOUBLE. A share of nothing is 0. */
    static long share(long part, long whole) {
        return Double.doubleToRawLongBits((double) part / Math.max(whole, 1));
    }
}
