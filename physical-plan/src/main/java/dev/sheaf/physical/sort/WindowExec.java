package dev.sheaf.physical.sort;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Worker;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Sorts by partition and order, and appends a column for each ranking. Partitions are ranked in parallel. */
public record WindowExec(Exec input, List<SortColumn> partitionBy, List<SortColumn> orderBy, List<Ranking> rankings)
        implements Exec {
    @Override
    public List<DataType> types() {
        return Stream.concat(input.types().stream(), rankings.stream().map(Ranking::type))
                .toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return rankings + " partition=" + partitionBy + " order=" + orderBy;
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        List<SortColumn> keys =
                Stream.concat(partitionBy.stream(), orderBy.stream()).toList();
        var sorted = new SortedRows(this, input.types(), keys, partitionBy, graph);
        return sorted.connect(input.connect(graph), sorted.collector(), this::rankingEmitter);
    }

    private SortedRows.Emitter rankingEmitter(Worker worker, BatchConsumer output) {
        MemoryReservation memory = worker.memory(name());
        FixedVector[] results = rankings.stream()
                .map(_ -> new FixedVector(Batch.CAPACITY, memory))
                .toArray(FixedVector[]::new);
        return (rows, order) -> {
            var place = new Place(order, new RowComparator(rows, partitionBy), new RowComparator(rows, orderBy));
            BatchConsumer ranker = batch -> {
                for (int row = 0; row < batch.count(); row++) {
                    place.advance();
                    for (int i = 0; i < results.length; i++) {
                        results[i].values()[row] = place.bits(rankings.get(i));
                    }
                }
                Vector[] columns = Arrays.copyOf(batch.columns(), rows.width() + results.length);
                System.arraycopy(results, 0, columns, rows.width(), results.length);
                return output.push(new Batch(columns, batch.rows()));
            };
            return SortedRows.plainEmitter(ranker).emit(rows, order);
        };
    }

    /** A position in sorted rows, with the extent of its partition and of its peers, the rows that tie with it. */
    private static final class Place {
        private final int[] order;
        private final RowComparator partitions;
        private final RowComparator peers;
        private int position = -1;
        private int partitionStart;
        private int partitionEnd;
        private int peersStart;
        private int peersEnd;
        private long peerGroups;

        Place(int[] order, RowComparator partitions, RowComparator peers) {
            this.order = order;
            this.partitions = partitions;
            this.peers = peers;
        }

        void advance() {
            if (++position == partitionEnd) {
                partitionStart = position;
                partitionEnd = endOfTies(partitions, order.length);
                peerGroups = 0;
            }
            if (position == peersEnd) {
                peersStart = position;
                peersEnd = endOfTies(peers, partitionEnd);
                peerGroups++;
            }
        }

        private int endOfTies(RowComparator comparator, int limit) {
            int end = position + 1;
            while (end < limit && comparator.compare(order[position], order[end]) == 0) {
                end++;
            }
            return end;
        }

        long bits(Ranking ranking) {
            double size = partitionEnd - partitionStart;
            return switch (ranking) {
                case ROW_NUMBER -> position - partitionStart + 1L;
                case RANK -> peersStart - partitionStart + 1L;
                case DENSE_RANK -> peerGroups;
                case PERCENT_RANK -> Double.doubleToRawLongBits((peersStart - partitionStart) / Math.max(size - 1, 1));
                case CUME_DIST -> Double.doubleToRawLongBits((peersEnd - partitionStart) / size);
            };
        }
    }
}
