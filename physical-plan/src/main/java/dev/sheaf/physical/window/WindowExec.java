package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.sort.Arrangement;
import dev.sheaf.physical.sort.SortedRows;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sorts by partition and order, and appends a column for each call. Partitions are computed in parallel. Aggregates of
 * whole partitions first try to do {@linkplain HashedWindow without the sort}.
 *
 * @param peerOrder further sort keys, which leave the rows peers
 */
public record WindowExec(
        Exec input,
        List<SortColumn> partitionBy,
        List<SortColumn> orderBy,
        List<SortColumn> peerOrder,
        List<WindowSpec> calls)
        implements Exec {
    /** The order, and the runs of partitions and of peers. */
    private static final int BYTES_PER_ROW = 24;

    /** A segment tree's states, or the positions that are not NULL. */
    private static final int BYTES_PER_ROW_AND_CALL = 16;

    /** A table of the distinct values, and the links between their positions. */
    private static final int BYTES_PER_ROW_TO_NUMBER_VALUES = 48;

    @Override
    public List<DataType> types() {
        return Stream.concat(input.types().stream(), calls.stream().map(WindowSpec::type))
                .toList();
    }

    @Override
    public List<Exec> inputs() {
        return List.of(input);
    }

    @Override
    public String describe() {
        return calls + " partition=" + partitionBy + (HashedWindow.canCompute(this) ? " hashed" : " order=" + orderBy);
    }

    @Override
    public Flow connect(PipelineGraph graph) {
        var sorted = new SortedRows(this, arrangement(), bytesPerRow(), graph);
        Function<BatchConsumer, SortedRows.Emitter> emitters =
                output -> new WindowEmitter(this, sorted.overflow(), output);
        return HashedWindow.canCompute(this)
                ? new HashedWindow(this, sorted, graph).connect(input.connect(graph), emitters)
                : sorted.connect(input.connect(graph), sorted::collect, emitters);
    }

    /** One partition can be split between workers if its calls only count the rows before each row or its peers. */
    Arrangement arrangement() {
        List<SortColumn> keys =
                Stream.of(partitionBy, orderBy, peerOrder).flatMap(List::stream).toList();
        Set<WindowFunction> functions = calls.stream().map(WindowSpec::function).collect(Collectors.toSet());
        List<SortColumn> together = functions.contains(Ranking.RANK) ? orderBy : keys;
        return partitionBy.isEmpty()
                        && !together.isEmpty()
                        && Set.of(Ranking.ROW_NUMBER, Ranking.RANK).containsAll(functions)
                ? new Arrangement.Counted(keys, together)
                : new Arrangement.Partitioned(keys, partitionBy);
    }

    /** About the memory that computing the calls takes for each row. */
    int bytesPerRow() {
        return BYTES_PER_ROW
                + calls.stream()
                        .mapToInt(call ->
                                BYTES_PER_ROW_AND_CALL + (numbersValues(call) ? BYTES_PER_ROW_TO_NUMBER_VALUES : 0))
                        .sum();
    }

    private static boolean numbersValues(WindowSpec call) {
        return call.function() instanceof WindowFunction.Aggregation aggregation
                && (aggregation.distinct() || aggregation.function().equals(Aggregates.MODE));
    }
}
