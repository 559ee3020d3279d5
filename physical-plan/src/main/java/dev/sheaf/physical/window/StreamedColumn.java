package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.spill.SpillRun;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;

/** The values of one window function over a {@link LargePartition}, a batch at a time and in order. */
interface StreamedColumn {
    /** The values for {@code batch}, the dense rows from position {@code first}. The vector is valid until the next call. */
    Vector compute(long first, Batch batch);

    /** Calls that no cursor can follow run in {@link Slabs}. */
    static StreamedColumn of(WindowSpec call, LargePartition partition) {
        LongUnaryOperator ends = call.function().readsFrame() ? partition.prefixEnds(call.frame()) : null;
        return switch (call.function()) {
            case Ranking ranking -> rank(ranking, partition);
            case WindowFunction.Ntile _ -> ntile(call, partition);
            case WindowFunction.Shift shift when call.site().isConstant(1, _ -> true) -> shift(shift, call, partition);
            case WindowFunction.Pick pick
            when ends != null && call.site().isConstant(1, place -> place > 0) -> pick(pick, call, ends, partition);
            case WindowFunction.Aggregation(AggregateFunction function, boolean distinct)
            when ends != null
                    && (!(function instanceof RankedAggregate)
                            || Partitions.isWhole(
                                    call.frame(), partition.window().orderBy())) ->
                new RunningAggregate(function, distinct, call, ends, partition);
            default ->
                stored(partition.write(call.type(), new Slabs(call, partition)::writeTo), call.type(), partition);
        };
    }

    private static StreamedColumn rank(Ranking ranking, LargePartition partition) {
        var results = new FixedVector(Batch.CAPACITY, partition.memory());
        LargePartition.Peers peers = partition.peers();
        long size = partition.size();
        return (first, batch) -> {
            for (int row = 0; row < batch.count(); row++) {
                peers.at(first + row);
                results.values()[row] = switch (ranking) {
                    case ROW_NUMBER -> first + row + 1;
                    case RANK -> peers.start() + 1;
                    case DENSE_RANK -> peers.number() + 1;
                    case PERCENT_RANK -> RankColumn.share(peers.start(), size - 1);
                    case CUME_DIST -> RankColumn.share(peers.end(), size);
                };
            }
            return results;
        };
    }

    private static StreamedColumn ntile(WindowSpec call, LargePartition partition) {
        var results = new FixedVector(Batch.CAPACITY, partition.memory());
        long size = partition.size();
        return (first, batch) -> {
            Vector tiles = LargePartition.valuesOf(call.arguments().getFirst(), batch);
            results.reset();
            for (int row = 0; row < batch.count(); row++) {
                if (tiles.isNull(row)) {
                    results.setNull(row);
                } else {
                    long count = ((FixedVector) tiles.base()).values()[tiles.ids()[row]];
                    results.values()[row] = 1 + NtileColumn.tile(first + row, size, count);
                }
            }
            return results;
        };
    }

    private static StreamedColumn shift(WindowFunction.Shift function, WindowSpec call, LargePartition partition) {
        long distance = Objects.requireNonNull(call.site().constant(1)).low();
        long steps = Math.clamp(distance, -partition.size(), partition.size()) * (function.backwards() ? -1 : 1);
        BoundExpr value = call.arguments().getFirst();
        if (steps == 0) {
            return (_, batch) -> LargePartition.valuesOf(value, batch);
        }
        var counter = new ArgumentCursor(value, function.ignoresNulls(), partition.rows(), partition);
        var values = new ArgumentCursor(value, function.ignoresNulls(), partition.rows(), partition);
        FlatVector results = FlatVector.allocate(call.type(), Batch.CAPACITY, partition.memory());
        var found = new Selection();
        var missing = new Selection();
        return (first, batch) -> {
            IntToLongFunction numberOf = row ->
                    steps < 0 ? counter.before(first + row) + steps : counter.before(first + row + 1) + steps - 1;
            values.gather(batch.count(), numberOf, results, found);
            results.assign(
                    LargePartition.valuesOf(call.arguments().get(2), batch),
                    missing.setDifference(batch.rows(), found));
            return results;
        };
    }

    private static StreamedColumn pick(
            WindowFunction.Pick function, WindowSpec call, LongUnaryOperator ends, LargePartition partition) {
        long place = Objects.requireNonNull(call.site().constant(1)).low();
        BoundExpr value = call.arguments().getFirst();
        var counter = new ArgumentCursor(value, function.ignoresNulls(), partition.rows(), partition);
        var values = new ArgumentCursor(value, function.ignoresNulls(), partition.rows(), partition);
        return gathering(values, call.type(), partition, position -> {
            long inFrame = counter.before(ends.applyAsLong(position));
            if (place > inFrame) {
                return -1;
            }
            return function.fromLast() ? inFrame - place : place - 1;
        });
    }

    private static StreamedColumn stored(SpillRun results, DataType type, LargePartition partition) {
        var values = new ArgumentCursor(new BoundExpr.Input(0, "", type), false, results, partition);
        return gathering(values, type, partition, position -> position);
    }

    /** Each position gets the value of the number that {@code numberOf} gives it, or NULL. */
    private static StreamedColumn gathering(
            ArgumentCursor values, DataType type, LargePartition partition, LongUnaryOperator numberOf) {
        FlatVector results = FlatVector.allocate(type, Batch.CAPACITY, partition.memory());
        var found = new Selection();
        var missing = new Selection();
        var nulls = new ConstantVector(Scalar.nullOf(type));
        return (first, batch) -> {
            values.gather(batch.count(), row -> numberOf.applyAsLong(first + row), results, found);
            results.assign(nulls, missing.setDifference(batch.rows(), found));
            return results;
        };
    }
}
