package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Synopsis;
import dev.sheaf.exec.function.sketch.QuantileSketch;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The built-in aggregate functions. Those that planners introduce or recognize have constants. */
public final class Aggregates {
    public static final AggregateFunction COUNT = new CountFunction();
    public static final AggregateFunction SUM = SumFunction.SUM;
    public static final AggregateFunction AVG = new AverageFunction();
    public static final AggregateFunction MIN = ExtremeFunction.ofAnyType("min", Extreme.LEAST);
    public static final AggregateFunction MAX = ExtremeFunction.ofAnyType("max", Extreme.GREATEST);
    public static final AggregateFunction ANY_VALUE = new AnyValueFunction();
    public static final AggregateFunction MODE = new ModeFunction();

    /** Further names of all the overloads of a name. */
    private static final Map<String, List<String>> ALIASES = Map.ofEntries(
            Map.entry("count_if", List.of("countif")),
            Map.entry("avg", List.of("mean")),
            Map.entry("geomean", List.of("geometric_mean")),
            Map.entry("weighted_avg", List.of("wavg")),
            Map.entry("arg_min", List.of("argmin")),
            Map.entry("arg_max", List.of("argmax")),
            Map.entry("first", List.of("arbitrary")),
            Map.entry("var_samp", List.of("var", "var_sample")),
            Map.entry("var_pop", List.of("var_population")),
            Map.entry("covar_samp", List.of("covar")),
            Map.entry("approx_quantile", List.of("reservoir_quantile")));

    private record Entry(Synopsis synopsis, List<AggregateFunction> functions) {}

    private static final List<Entry> ENTRIES = List.of(
            entry("any", "BIGINT", "The number of values, or with `*` of rows.", COUNT),
            entry("BOOLEAN", "BIGINT", "The number of TRUE values, or NULL if all are NULL.", SumFunction.COUNT_IF),
            entry("number", "number", "The [sum](aggregates.md#sums-and-averages), also of intervals.", SUM),
            entry("number", "number", "The mean, also of intervals.", AVG),
            entry("BOOLEAN", "BIGINT", "As `count_if`.", new SumFunction("sum", true)),
            entry("point or TIME", "timestamp or TIME", "The mean, to the nearest tick.", new TimeAverageFunction()),
            entry(
                    "number",
                    "DOUBLE",
                    "The geometric mean. A negative number is an error.",
                    MeanFunction.GEOMEAN.function()),
            entry(
                    "number, weight",
                    "DOUBLE",
                    "The weighted mean, or NULL if the weights add up to zero.",
                    MeanFunction.WEIGHTED_AVG.function()),
            entry("any", "any", "The least value, as `ORDER BY` sorts.", MIN),
            entry("any", "any", "The greatest value.", MAX),
            entry("any, n", "list", "The `n` least values, from the least.", new TopFunction("min", Extreme.LEAST, 0)),
            entry("any, n", "list", "The `n` greatest values.", new TopFunction("max", Extreme.GREATEST, 0)),
            entry("any", "any", "Some value that is not NULL.", ANY_VALUE),
            entry(
                    "BOOLEAN",
                    "BOOLEAN",
                    "Whether all are TRUE.",
                    ExtremeFunction.ofBooleans("bool_and", Extreme.LEAST),
                    ExtremeFunction.ofBooleans("every", Extreme.LEAST)),
            entry(
                    "BOOLEAN",
                    "BOOLEAN",
                    "Whether any is TRUE.",
                    ExtremeFunction.ofBooleans("bool_or", Extreme.GREATEST)),
            entry(
                    "any, key",
                    "any",
                    "The value of a row with the least key.",
                    new ArgExtremeFunction("arg_min", Extreme.LEAST),
                    new ArgExtremeFunction("min_by", Extreme.LEAST)),
            entry(
                    "any, key",
                    "any",
                    "The same for the greatest key.",
                    new ArgExtremeFunction("arg_max", Extreme.GREATEST),
                    new ArgExtremeFunction("max_by", Extreme.GREATEST)),
            entry(
                    "any, key, n",
                    "list",
                    "The values of the `n` rows with the least keys.",
                    new TopFunction("arg_min", Extreme.LEAST, 1),
                    new TopFunction("min_by", Extreme.LEAST, 1)),
            entry(
                    "any, key, n",
                    "list",
                    "The same for the greatest keys.",
                    new TopFunction("arg_max", Extreme.GREATEST, 1),
                    new TopFunction("max_by", Extreme.GREATEST, 1)),
            entry(
                    "any, key",
                    "any",
                    "As `arg_min`, but a value that is NULL counts.",
                    new ArgExtremeFunction("arg_min_null", Extreme.LEAST, true)),
            entry(
                    "any, key",
                    "any",
                    "The same for `arg_max`.",
                    new ArgExtremeFunction("arg_max_null", Extreme.GREATEST, true)),
            entry(
                    "number",
                    "DOUBLE",
                    "The sample skewness, or NULL unless three or more values vary.",
                    ShapeFunction.SKEWNESS.function()),
            entry(
                    "number",
                    "DOUBLE",
                    "The sample excess kurtosis, or NULL unless four or more values vary.",
                    ShapeFunction.KURTOSIS.function()),
            entry("number", "DOUBLE", "The population excess kurtosis.", ShapeFunction.KURTOSIS_POP.function()),
            entry(
                    "number",
                    "DOUBLE",
                    "The standard error of the mean: `stddev_pop` over the root of the count.",
                    ShapeFunction.SEM.function()),
            entry(
                    "x",
                    "any",
                    "The median distance from the median. Of dates and times it is an INTERVAL.",
                    new DeviationFunction()),
            entry(
                    "any",
                    "DOUBLE",
                    "The entropy of the values, in bits, or 0 if there are none.",
                    new EntropyFunction()),
            entry(
                    "any, n",
                    "list",
                    "The `n` most frequent values. It is exact, and of equally frequent ones takes the least.",
                    new CommonestFunction()),
            entry("number", "DOUBLE", "The population variance.", new StatisticFunction("var_pop", Statistic.VAR_POP)),
            entry(
                    "number",
                    "DOUBLE",
                    "The sample variance, or NULL for one row.",
                    new StatisticFunction("var_samp", Statistic.VAR_SAMP),
                    new StatisticFunction("variance", Statistic.VAR_SAMP)),
            entry(
                    "number",
                    "DOUBLE",
                    "The root of `var_pop`.",
                    new StatisticFunction("stddev_pop", Statistic.STDDEV_POP)),
            entry(
                    "number",
                    "DOUBLE",
                    "The root of `var_samp`.",
                    new StatisticFunction("stddev_samp", Statistic.STDDEV_SAMP),
                    new StatisticFunction("stddev", Statistic.STDDEV_SAMP)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The population covariance.",
                    new StatisticFunction("covar_pop", Statistic.COVAR_POP)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The sample covariance, or NULL for one row.",
                    new StatisticFunction("covar_samp", Statistic.COVAR_SAMP)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The correlation, or NULL unless both vary.",
                    new StatisticFunction("corr", Statistic.CORR)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The least-squares slope, or NULL unless `x` varies.",
                    new StatisticFunction("regr_slope", Statistic.REGR_SLOPE)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "That line's intercept.",
                    new StatisticFunction("regr_intercept", Statistic.REGR_INTERCEPT)),
            entry("y, x", "BIGINT", "The number of pairs.", new StatisticFunction("regr_count", Statistic.REGR_COUNT)),
            entry("y, x", "DOUBLE", "The mean of `x`.", new StatisticFunction("regr_avgx", Statistic.REGR_AVGX)),
            entry("y, x", "DOUBLE", "The mean of `y`.", new StatisticFunction("regr_avgy", Statistic.REGR_AVGY)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The sum of `x`'s squared deviations.",
                    new StatisticFunction("regr_sxx", Statistic.REGR_SXX)),
            entry("y, x", "DOUBLE", "The same for `y`.", new StatisticFunction("regr_syy", Statistic.REGR_SYY)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The sum of the deviations' products.",
                    new StatisticFunction("regr_sxy", Statistic.REGR_SXY)),
            entry(
                    "y, x",
                    "DOUBLE",
                    "The coefficient of determination, or NULL unless `x` varies.",
                    new StatisticFunction("regr_r2", Statistic.REGR_R2)),
            entry(
                    "any",
                    "any",
                    "The first row's value.",
                    new EndFunction("first", false),
                    new EndFunction("first_value", false)),
            entry(
                    "any",
                    "any",
                    "The last row's value.",
                    new EndFunction("last", true),
                    new EndFunction("last_value", true)),
            entry(
                    "any",
                    "any",
                    "The most frequent value, and of several the first. `mode() WITHIN GROUP (ORDER BY x)` settles which.",
                    MODE),
            entry(
                    "any[, list]",
                    "map",
                    "The count of each value, or of the values up to each of some [bins](aggregates.md#histograms).",
                    new HistogramFunction("histogram", false)),
            entry(
                    "any, list",
                    "map",
                    "The count of each listed value.",
                    new HistogramFunction("histogram_exact", true)),
            entry("any", "list", "The values as a list.", new ListFunction("list"), new ListFunction("array_agg")),
            entry(
                    "any[, VARCHAR]",
                    "VARCHAR",
                    "Joins the values with a constant separator, or a comma.",
                    new StringAggFunction("string_agg"),
                    new StringAggFunction("listagg"),
                    new StringAggFunction("group_concat")),
            entry("integer", "integer", "Bitwise and.", Fold.BIT_AND.function()),
            entry("integer", "integer", "Bitwise or.", Fold.BIT_OR.function()),
            entry("integer", "integer", "Bitwise exclusive or.", Fold.BIT_XOR.function()),
            entry("number", "DOUBLE", "The product.", Fold.PRODUCT.function()),
            entry(
                    "any",
                    "BIGINT",
                    "About `count(DISTINCT x)`.",
                    new ApproxDistinctFunction("approx_distinct"),
                    new ApproxDistinctFunction("approx_count_distinct")),
            entry(
                    "number, fraction",
                    "DOUBLE",
                    "About `quantile_cont`.",
                    new ApproxPercentileFunction(new PercentileFunction("approx_percentile_cont", true, true)),
                    new ApproxPercentileFunction(new PercentileFunction("approx_quantile", true, true))),
            entry(
                    "number",
                    "DOUBLE",
                    "About `median`.",
                    new ApproxPercentileFunction(new PercentileFunction("approx_median", true, false))),
            entry(
                    "number",
                    "BLOB",
                    "A [sketch](aggregates.md#sketches) with a bound on ranks.",
                    new SketchFunction(QuantileSketch.Kind.KLL)),
            entry(
                    "number",
                    "BLOB",
                    "A sketch with a bound on values.",
                    new SketchFunction(QuantileSketch.Kind.DDSKETCH)),
            entry("BLOB", "BLOB", "Merges sketches of one kind.", new SketchMergeFunction()),
            entry(
                    "x, fraction",
                    "any",
                    "The interpolated [percentile](aggregates.md#percentiles).",
                    new PercentileFunction("quantile_cont", true, true)),
            entry(
                    "any, fraction",
                    "any",
                    "The first value that has that fraction of the values up to it.",
                    new PercentileFunction("quantile_disc", false, true),
                    new PercentileFunction("quantile", false, true)),
            entry("x", "any", "`quantile_cont` at 0.5.", PercentileFunction.MEDIAN),
            entry("fraction", "any", "`quantile_cont`, with `WITHIN GROUP`.", PercentileFunction.CONTINUOUS),
            entry("fraction", "any", "`quantile_disc`, with `WITHIN GROUP`.", PercentileFunction.DISCRETE));

    private static final List<AggregateFunction> ALL =
            ENTRIES.stream().flatMap(entry -> entry.functions().stream()).toList();

    private Aggregates() {}

    public static List<AggregateFunction> all() {
        return ALL;
    }

    /** The function's own name, and then its others. */
    public static List<String> namesOf(AggregateFunction function) {
        return Stream.concat(Stream.of(function.name()), ALIASES.getOrDefault(function.name(), List.of()).stream())
                .toList();
    }

    public static List<Synopsis> synopses() {
        return ENTRIES.stream().map(Entry::synopsis).toList();
    }

    /** @param spellings one function under each of its names */
    private static Entry entry(String parameters, String result, String meaning, AggregateFunction... spellings) {
        List<AggregateFunction> functions = List.of(spellings);
        List<String> names = functions.stream()
                .flatMap(function -> namesOf(function).stream())
                .toList();
        return new Entry(new Synopsis(names, parameters, result, meaning), functions);
    }
}
