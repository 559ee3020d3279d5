package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.AggregateFunction;
import java.util.List;

/** The built-in aggregate functions. Those that planners introduce or recognize have constants. */
public final class Aggregates {
    public static final AggregateFunction COUNT = new CountFunction();
    public static final AggregateFunction SUM = SumFunction.SUM;
    public static final AggregateFunction AVG = new AverageFunction();
    public static final AggregateFunction MIN = ExtremeFunction.ofAnyType("min", Extreme.LEAST);
    public static final AggregateFunction MAX = ExtremeFunction.ofAnyType("max", Extreme.GREATEST);
    public static final AggregateFunction ANY_VALUE = new AnyValueFunction();

    private static final List<AggregateFunction> ALL = List.of(
            COUNT,
            SumFunction.COUNT_IF,
            SUM,
            AVG,
            MIN,
            MAX,
            ANY_VALUE,
            ExtremeFunction.ofBooleans("bool_and", Extreme.LEAST),
            ExtremeFunction.ofBooleans("every", Extreme.LEAST),
            ExtremeFunction.ofBooleans("bool_or", Extreme.GREATEST),
            new ArgExtremeFunction("arg_min", Extreme.LEAST),
            new ArgExtremeFunction("min_by", Extreme.LEAST),
            new ArgExtremeFunction("arg_max", Extreme.GREATEST),
            new ArgExtremeFunction("max_by", Extreme.GREATEST),
            new StatisticFunction("var_pop", Statistic.VAR_POP),
            new StatisticFunction("var_samp", Statistic.VAR_SAMP),
            new StatisticFunction("variance", Statistic.VAR_SAMP),
            new StatisticFunction("stddev_pop", Statistic.STDDEV_POP),
            new StatisticFunction("stddev_samp", Statistic.STDDEV_SAMP),
            new StatisticFunction("stddev", Statistic.STDDEV_SAMP),
            new StatisticFunction("covar_pop", Statistic.COVAR_POP),
            new StatisticFunction("covar_samp", Statistic.COVAR_SAMP),
            new StatisticFunction("corr", Statistic.CORR),
            new StatisticFunction("regr_slope", Statistic.REGR_SLOPE),
            new StatisticFunction("regr_intercept", Statistic.REGR_INTERCEPT),
            PercentileFunction.MEDIAN,
            PercentileFunction.CONTINUOUS,
            PercentileFunction.DISCRETE);

    private Aggregates() {}

    public static List<AggregateFunction> all() {
        return ALL;
    }
}
