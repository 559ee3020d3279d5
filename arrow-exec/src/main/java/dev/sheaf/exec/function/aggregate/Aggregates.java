package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.AggregateFunction;
import java.util.List;

/** The built-in aggregate functions. Those that planners introduce or recognize have constants. */
public final class Aggregates {
    public static final AggregateFunction COUNT = CountFunction.COUNT;
    public static final AggregateFunction SUM = new SumFunction();
    public static final AggregateFunction AVG = new AverageFunction();
    public static final AggregateFunction MIN = ExtremeFunction.ofAnyType("min", Extreme.LEAST);
    public static final AggregateFunction MAX = ExtremeFunction.ofAnyType("max", Extreme.GREATEST);
    public static final AggregateFunction ANY_VALUE = new AnyValueFunction();

    private static final List<AggregateFunction> ALL = List.of(
            COUNT,
            CountFunction.COUNT_IF,
            SUM,
            AVG,
            MIN,
            MAX,
            ANY_VALUE,
            ExtremeFunction.ofBooleans("bool_and", Extreme.LEAST),
            ExtremeFunction.ofBooleans("every", Extreme.LEAST),
            ExtremeFunction.ofBooleans("bool_or", Extreme.GREATEST));

    private Aggregates() {}

    public static List<AggregateFunction> all() {
        return ALL;
    }
}
