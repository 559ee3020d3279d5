package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/** Picks the form of an aggregate with {@code ORDER BY} that keeps the least. Only the last resort keeps every row. */
public final class OrderedAggregates {
    private OrderedAggregates() {}

    /** Whether no order of the rows changes the result. A floating-point sum's last digits do depend on it. */
    public static boolean ignoresOrder(AggregateFunction function, List<DataType> arguments) {
        return switch (function) {
            case CountFunction _, ExtremeFunction _, ApproxDistinctFunction _ -> true;
            case SumFunction _, AverageFunction _ -> !arguments.getFirst().isFloating();
            case Fold.Folding(Fold operation) -> operation != Fold.PRODUCT;
            default -> false;
        };
    }

    /** {@code function} of rows in the order of {@code keys}. It takes {@code arguments}, and then any further keys. */
    public static AggregateFunction of(AggregateFunction function, List<DataType> arguments, List<SortColumn> keys) {
        return switch (function) {
            case EndFunction(String name, boolean takesLast) -> new ChosenRowFunction(name, keys, takesLast, 0);
            case AnyValueFunction _ -> new ChosenRowFunction(function.name(), keys, false, 1);
            case ArgExtremeFunction(String name, Extreme extreme, boolean takesNullValues)
            when !takesNullValues -> {
                var own = new SortColumn(1, "", arguments.get(1), extreme == Extreme.GREATEST, false);
                yield new ChosenRowFunction(
                        name, Stream.concat(Stream.of(own), keys.stream()).toList(), false, 2);
            }
            default -> new SortedAggregate(function, arguments.size(), keys, false);
        };
    }
}
