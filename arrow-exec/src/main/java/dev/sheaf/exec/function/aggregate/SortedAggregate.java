package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Any aggregate, given each group's rows in an order. Its arguments are those of {@code function} and then the keys, so
 * {@code string_agg(name, ',' ORDER BY id)} has three. It keeps the rows, and only at the end sorts them and runs the
 * function, so rewrites and operators can treat it as any other aggregate.
 *
 * @param keys each names one of the arguments by its position
 * @param distinct whether a row that ties with the one before it is dropped
 */
public record SortedAggregate(AggregateFunction function, int arity, List<SortColumn> keys, boolean distinct)
        implements CollectingFunction {

    /** The function of the distinct rows, for where no grouping can remove the repeats. */
    public static SortedAggregate ofDistinctRows(AggregateFunction function, CallSite call) {
        int arity = call.arguments().size();
        List<SortColumn> keys = IntStream.range(0, arity)
                .mapToObj(i -> new SortColumn(i, "", call.type(i), false, false))
                .toList();
        return new SortedAggregate(function, arity, keys, true);
    }

    @Override
    public String name() {
        return function.name();
    }

    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        Signature own = function.resolve(arguments.subList(0, arity));
        Stream<DataType> keyTypes = arguments.stream().skip(arity).map(Argument::type);
        return own == null
                ? null
                : new Signature(
                        Stream.concat(own.parameters().stream(), keyTypes).toList(), own.result());
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        return new SortingAccumulator(this, call, memory);
    }

    @Override
    public Scalar emptyResult(CallSite call) {
        return function.emptyResult(ownCall(call));
    }

    @Override
    public boolean canFail(CallSite call) {
        return function.canFail(ownCall(call));
    }

    /** The call without its keys. */
    CallSite ownCall(CallSite call) {
        return new CallSite(call.arguments().subList(0, arity), call.result());
    }
}
