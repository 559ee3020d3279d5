package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.vector.Vector;

/** The values of one window function over some {@link Partitions}, a batch at a time and in order. */
interface WindowColumn {
    /** The values at {@code count} positions from {@code first}. The vector is valid until the next call. */
    Vector compute(int first, int count);

    static WindowColumn of(WindowSpec call, Partitions partitions) {
        return switch (call.function()) {
            case Ranking ranking -> new RankColumn(ranking, partitions, 0);
            case WindowFunction.Ntile _ -> new NtileColumn(partitions.operand(call, 0), partitions);
            case WindowFunction.Shift shift -> new ShiftColumn(shift, call, partitions);
            case WindowFunction.Pick pick -> new PickColumn(pick, call, partitions);
            case WindowFunction.Aggregation(RankedAggregate function, boolean distinct)
            when !distinct
                    && !partitions.isWhole(call.frame())
                    && call.arguments().getFirst() instanceof BoundExpr.Input argument ->
                new PercentileColumn(function, call, argument, partitions);
            case WindowFunction.Aggregation(AggregateFunction function, boolean distinct)
            when distinct && !call.frame().isPrefix() && DistinctColumn.canCompute(function, call) ->
                new DistinctColumn(function, call, partitions);
            case WindowFunction.Aggregation(AggregateFunction function, boolean distinct)
            when !distinct
                    && function.equals(Aggregates.MODE)
                    && call.frame().onlyAdvances()
                    && !partitions.isWhole(call.frame()) -> new ModeColumn(call, partitions);
            case WindowFunction.Aggregation aggregation -> new AggregateColumn(aggregation, call, partitions);
        };
    }
}
