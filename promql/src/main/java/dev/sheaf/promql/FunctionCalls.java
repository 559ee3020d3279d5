package dev.sheaf.promql;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.promql.kernel.FloatFunctions;
import dev.sheaf.promql.kernel.LabelFunctions;
import dev.sheaf.promql.kernel.RangeFunction;
import dev.sheaf.promql.kernel.SampleFunctions;
import dev.sheaf.promql.syntax.InfixOperator;
import dev.sheaf.promql.syntax.PromqlErrors;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Binds PromQL's functions. */
final class FunctionCalls {
    /** Prometheus has these. */
    private static final Set<String> REFUSED = Set.of(
            "histogram_avg",
            "histogram_count",
            "histogram_fraction",
            "histogram_quantiles",
            "histogram_stddev",
            "histogram_stdvar",
            "histogram_sum",
            "info",
            "start_timestamp");

    static final String BUCKET_LABEL = "le";
    private static final Map<String, Function<CallArguments, BoundValue>> FUNCTIONS = functions();

    private FunctionCalls() {}

    static BoundValue apply(CallArguments arguments) {
        String name = arguments.name();
        Function<CallArguments, BoundValue> function = FUNCTIONS.get(name);
        if (REFUSED.contains(name)) {
            throw PromqlErrors.unsupported("the function " + name);
        }
        if (function == null) {
            List<String> known = Stream.concat(FUNCTIONS.keySet().stream(), Aggregations.NAMES.stream())
                    .toList();
            throw new SheafException(
                    ErrorKind.NAME, "Unknown PromQL function \"" + name + "\"" + Suggestions.hint(name, known));
        }
        if (arguments.call().grouping() != null) {
            throw PromqlErrors.invalid("by and without belong to an aggregation, which " + name + " is not");
        }
        return function.apply(arguments);
    }

    private static Map<String, Function<CallArguments, BoundValue>> functions() {
        var all = new TreeMap<String, Function<CallArguments, BoundValue>>();
        for (RangeFunction function : RangeFunction.values()) {
            all.put(function.functionName(), call -> overRange(function, call));
        }
        FloatFunctions.OF_VALUE.forEach((name, function) ->
                all.put(name, call -> mapped(call.expect(1).vector(0), function)));
        FloatFunctions.OF_DATE.forEach((name, function) -> all.put(
                name,
                call -> mapped(
                        call.expect(0, 1).count() == 0 ? StepScalar.time().asVector(call.everyStep()) : call.vector(0),
                        function)));
        all.put(
                "round",
                call -> combined(
                        call.expect(1, 2).vector(0),
                        FloatFunctions.ROUND,
                        call.count() == 1 ? StepScalar.constant(1) : call.scalar(1)));
        all.put("clamp_min", call -> combined(call.expect(2).vector(0), FloatFunctions.MAX, call.scalar(1)));
        all.put("clamp_max", call -> combined(call.expect(2).vector(0), FloatFunctions.MIN, call.scalar(1)));
        all.put("clamp", FunctionCalls::clamp);
        all.put("histogram_quantile", FunctionCalls::histogramQuantile);
        all.put("timestamp", FunctionCalls::timestamp);
        all.put("absent", call -> absent(call.expect(1).vector(0), call));
        all.put(
                "absent_over_time",
                call -> absent(call.expect(1).range(0).apply(RangeFunction.PRESENT_OVER_TIME), call));
        all.put("label_replace", LabelCalls::replace);
        all.put("label_join", LabelCalls::join);
        all.put("sort", call -> call.expect(1).vector(0).settled().sortedByValue(false));
        all.put("sort_desc", call -> call.expect(1).vector(0).settled().sortedByValue(true));
        all.put("sort_by_label", call -> LabelCalls.sort(call, false));
        all.put("sort_by_label_desc", call -> LabelCalls.sort(call, true));
        all.put("vector", call -> call.expect(1).scalar(0).asVector(call.everyStep()));
        all.put("scalar", call -> StepScalar.of(call.expect(1).vector(0)));
        all.put("time", call -> withoutArguments(call, StepScalar.time()));
        all.put("pi", call -> withoutArguments(call, StepScalar.constant(Math.PI)));
        all.put("start", call -> seconds(call, QueryTimes::start));
        all.put("end", call -> seconds(call, QueryTimes::end));
        all.put("step", call -> seconds(call, QueryTimes::step));
        all.put("range", call -> seconds(call, times -> times.end() - times.start()));
        for (Overload function : List.of(FloatFunctions.MIN, FloatFunctions.MAX)) {
            all.put(
                    function.name(),
                    call -> call.expect(2).scalar(0).combine(call.scalar(1), (a, b) -> Formulas.call(function, a, b)));
        }
        return all;
    }

    private static InstantVector overRange(RangeFunction function, CallArguments call) {
        RangeVector range = call.expect(1 + function.parameterCount()).range(function.rangePosition());
        var parameters = new ArrayList<StepScalar>();
        for (int index = 0; index < call.count(); index++) {
            if (index != function.rangePosition()) {
                parameters.add(call.scalar(index));
            }
        }
        InstantVector result = range.apply(function, parameters, call::everyStep);
        return function.keepsName() ? result : result.withoutName();
    }

    private static InstantVector mapped(InstantVector vector, Overload function) {
        return vector.withValue(Formulas.call(function, vector.value())).withoutName();
    }

    private static InstantVector combined(InstantVector vector, Overload function, StepScalar parameter) {
        return parameter
                .joinedTo(vector)
                .withValue(Formulas.call(function, vector.value(), parameter.at(vector)))
                .withoutName();
    }

    /** Bounds in the wrong order leave no series. */
    private static InstantVector clamp(CallArguments call) {
        InstantVector vector = call.expect(3).vector(0);
        StepScalar low = call.scalar(1);
        StepScalar high = call.scalar(2);
        Expr capped = Formulas.call(FloatFunctions.MIN, vector.value(), high.at(vector));
        return high.joinedTo(low.joinedTo(vector))
                .filter(Exprs.not(Formulas.holds(InfixOperator.GREATER, low.at(vector), high.at(vector))))
                .withValue(Formulas.call(FloatFunctions.MAX, capped, low.at(vector)))
                .withoutName();
    }

    /** A series whose {@code le} is no number is not a bucket. */
    private static InstantVector histogramQuantile(CallArguments call) {
        StepScalar quantile = call.expect(2).scalar(0);
        InstantVector buckets = call.vector(1);
        Expr bound = Formulas.call(LabelFunctions.BUCKET_BOUND, buckets.label(BUCKET_LABEL));
        InstantVector histograms =
                buckets.filter(Exprs.not(Exprs.isNull(bound))).keeping(label -> !label.equals(BUCKET_LABEL));
        return Aggregations.quantile(SampleFunctions.HISTOGRAM_QUANTILE, quantile, histograms, bound)
                .withoutName();
    }

    /** Only a selector's samples have times of their own. Any other value is as old as its step. */
    private static InstantVector timestamp(CallArguments call) {
        if (call.expect(1).syntax(0) instanceof PromqlTree.Selector selector && selector.range() == null) {
            return call.binder()
                    .lookBack(selector, call.steps())
                    .latest(RangeFunction.TS_OF_LAST_OVER_TIME)
                    .withoutName();
        }
        InstantVector vector = call.vector(0);
        return vector.withValue(StepScalar.time().at(vector)).withoutName();
    }

    private static InstantVector absent(InstantVector present, CallArguments call) {
        InstantVector steps = call.everyStep();
        Expr sameStep = Exprs.compare(
                Comparison.EQUAL, steps.time().ref(), present.time().ref());
        return steps.over(new PlanNode.Join(JoinKind.Plain.ANTI, steps.node(), present.node(), sameStep))
                .withLabels(LabelCalls.fixedBy(call.syntax(0)));
    }

    private static StepScalar seconds(CallArguments call, ToLongFunction<QueryTimes> micros) {
        return withoutArguments(
                call,
                StepScalar.constant((double) micros.applyAsLong(call.binder().times()) / 1e6));
    }

    private static StepScalar withoutArguments(CallArguments call, StepScalar value) {
        call.expect(0);
        return value;
    }
}
