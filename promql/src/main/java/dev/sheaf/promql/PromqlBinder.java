package dev.sheaf.promql;

import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.logical.builder.TableMacro;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.promql.kernel.RangeFunction;
import dev.sheaf.promql.kernel.StepWindows;
import dev.sheaf.promql.kernel.Steps;
import dev.sheaf.promql.syntax.LabelMatcher;
import dev.sheaf.promql.syntax.PromqlTree;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the types in a syntax tree, and gives each part its plan. An instance serves one query. */
final class PromqlBinder {
    /** How far back an instant selector looks for a series' latest sample. */
    private static final long LOOKBACK = 5 * 60 * 1_000_000L;

    /** The stack that a part of the tree may add, to this recursion or to one over its plan. */
    private static final int STACK_LEVELS_PER_PART = 2;

    private final TableMacro.Reach reach;
    private final Selectors selectors;
    private final QueryTimes times;
    private final Durations durations;
    private final Set<String> madeLabels = new HashSet<>();
    private int parts;

    PromqlBinder(TableMacro.Reach reach, PromqlTree query, QueryTimes times) {
        this.reach = reach;
        this.selectors = new Selectors(reach, query);
        this.durations = new Durations(times);
        this.times = times;
    }

    QueryTimes times() {
        return times;
    }

    /** Notes a label that a function writes, as {@code label_replace} does. It then names no column. */
    void makesLabel(String name) {
        madeLabels.add(name);
    }

    /** One series without labels, which is 1 at every step. */
    InstantVector everyStep(Steps steps) {
        return InstantVector.ofSteps(
                steps, reach.tableFunction("generate_series").orElseThrow());
    }

    /** {@code steps} are the query's own, or those of the subquery that the tree is in. */
    BoundValue bind(PromqlTree tree, Steps steps) {
        Checkpoint.tick();
        DeepStack.require(STACK_LEVELS_PER_PART * ++parts);
        int metricsBefore = selectors.read().size();
        BoundValue bound = switch (tree) {
            case PromqlTree.NumberLiteral(double value) -> StepScalar.constant(value);
            case PromqlTree.StringLiteral(String value) -> new BoundValue.Text(value);
            case PromqlTree.Selector selector ->
                selector.range() != null
                        ? selectors.select(selector, windows(steps, durations.span(selector.range()), selector.shift()))
                        : lookBack(selector, steps).latest(RangeFunction.LAST_OVER_TIME);
            case PromqlTree.InnerQuery inner -> subquery(inner, steps);
            case PromqlTree.Negation(PromqlTree operand) -> Operators.negate(bind(operand, steps));
            case PromqlTree.Infix infix ->
                Operators.apply(infix, bind(infix.left(), steps), bind(infix.right(), steps));
            case PromqlTree.Application call -> {
                var arguments = new CallArguments(call, this, steps);
                yield Aggregations.includes(call.name())
                        ? Aggregations.apply(arguments)
                        : FunctionCalls.apply(arguments);
            }
        };
        List<Metric> metrics =
                selectors.read().subList(metricsBefore, selectors.read().size());
        labelsNeededBy(tree)
                .filter(label -> !madeLabels.contains(label))
                .forEach(label -> Metric.refuseIgnoredColumn(label, metrics));
        return bound;
    }

    private static Stream<String> labelsNeededBy(PromqlTree tree) {
        return switch (tree) {
            case PromqlTree.Selector selector -> selector.matchers().stream().map(LabelMatcher::label);
            case PromqlTree.Application call ->
                Stream.ofNullable(call.grouping()).flatMap(PromqlBinder::chosen);
            case PromqlTree.Infix infix ->
                Stream.ofNullable(infix.matching())
                        .flatMap(matching -> Stream.concat(chosen(matching.labels()), matching.copied().stream()));
            default -> Stream.empty();
        };
    }

    private static Stream<String> chosen(PromqlTree.LabelChoice choice) {
        return choice.only() ? choice.names().stream() : Stream.empty();
    }

    /** The samples among which an instant selector finds the latest. */
    RangeVector lookBack(PromqlTree.Selector selector, Steps steps) {
        return selectors.select(selector, windows(steps, LOOKBACK, selector.shift()));
    }

    /** Its steps are the multiples of its interval. If no window holds one, the next stands in, which none sees. */
    private RangeVector subquery(PromqlTree.InnerQuery inner, Steps steps) {
        StepWindows windows = windows(steps, durations.span(inner.range()), inner.shift());
        long step = durations.span(inner.step());
        long first = (Math.floorDiv(windows.start(), step) + 1) * step;
        long last = windows.ends().last();
        InstantVector samples = bind(inner.query(), Steps.between(first, last, step))
                .as(InstantVector.class, "the expression of a subquery");
        return new RangeVector(Series.of(first > last ? samples.filter(Exprs.FALSE) : samples), windows);
    }

    private StepWindows windows(Steps steps, long range, PromqlTree.Shift shift) {
        Steps ends = switch (shift.pin()) {
            case null -> steps;
            case PromqlTree.Pin.Fixed(long time) -> Steps.at(time);
            case PromqlTree.Pin.Edge edge -> Steps.at(edge == PromqlTree.Pin.Edge.START ? times.start() : times.end());
        };
        long offset = durations.offset(shift.offset());
        return new StepWindows(steps, new Steps(ends.first() - offset, ends.interval(), ends.count()), range);
    }
}
