package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.sketch.QuantileSketch;
import java.util.List;

/** The built-in aggregate functions. Those that planners introduce or recognize have constants. */
public final class Aggregates {
    public static final AggregateFunction COUNT = new CountFunction();
    public static final AggregateFunction SUM = SumFunction.SUM;
    public static final AggregateFunction AVG = new AverageFunction();
    public static final AggregateFunction MIN = ExtremeFunction.ofAnyType("min", Extreme.LEAST);
    public static final AggregateFunction MAX = ExtremeFunction.ofAnyType("max", Extreme.GREATEST);
    public static final AggregateFunction ANY_VALUE = new AnyValueFunction();
    public static final AggregateFunction MODE = new ModeFunction();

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
            new StatisticFunction("regr_count", Statistic.REGR_COUNT),
            new StatisticFunction("regr_avgx", Statistic.REGR_AVGX),
            new StatisticFunction("regr_avgy", Statistic.REGR_AVGY),
            new StatisticFunction("regr_sxx", Statistic.REGR_SXX),
            new StatisticFunction("regr_syy", Statistic.REGR_SYY),
            new StatisticFunction("regr_sxy", Statistic.REGR_SXY),
            new StatisticFunction("regr_r2", Statistic.REGR_R2),
            new EndFunction("first", false),
            new EndFunction("first_value", false),
            new EndFunction("last", true),
            new EndFunction("last_value", true),
            MODE,
            new ListFunction("list"),
            new ListFunction("array_agg"),
            new StringAggFunction("string_agg"),
            new StringAggFunction("listagg"),
            new StringAggFunction("group_concat"),
            Fold.BIT_AND.function(),
            Fold.BIT_OR.function(),
            Fold.BIT_XOR.function(),
            Fold.PRODUCT.function(),
            new ApproxDistinctFunction("approx_distinct"),
            new ApproxDistinctFunction("approx_count_distinct"),
            new ApproxPercentileFunction(new PercentileFunction("approx_percentile_cont", true, true)),
            new ApproxPercentileFunction(new PercentileFunction("approx_quantile", true, true)),
            new ApproxPercentileFunction(new PercentileFunction("approx_median", true, false)),
            new SketchFunction(QuantileSketch.Kind.KLL),
            new SketchFunction(QuantileSketch.Kind.DDSKETCH),
            new SketchMergeFunction(),
            new PercentileFunction("quantile_cont", true, true),
            new PercentileFunction("quantile_disc", false, true),
            new PercentileFunction("quantile", false, true),
            PercentileFunction.MEDIAN,
            PercentileFunction.CONTINUOUS,
            PercentileFunction.DISCRETE);

    private Aggregates() {}

    public static List<AggregateFunction> all() {
        return ALL;
    }
}
