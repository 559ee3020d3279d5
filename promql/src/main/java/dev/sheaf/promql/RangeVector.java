package dev.sheaf.promql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.promql.kernel.CollectSamples;
import dev.sheaf.promql.kernel.RangeFunction;
import dev.sheaf.promql.kernel.SampleFunctions;
import dev.sheaf.promql.kernel.SlideWindows;
import dev.sheaf.promql.kernel.StepWindows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Samples, and the windows through which the steps see them. A function of them is four ordinary operators, and reads
 * each sample once however many windows hold it:
 *
 * <pre>
 * Unnest     a row for each series and step
 *   Project    slides the window over a series, for up to 256 steps
 *     Unnest     repeats a series, without a copy, for each 256 steps
 *       Aggregate  collects each series in time order
 * </pre>
 *
 * @param samples a row for each sample, at its own time
 */
record RangeVector(InstantVector samples, StepWindows windows) implements BoundValue {
    /** The function's results, under the series' own labels. */
    InstantVector apply(RangeFunction function) {
        return slide(CollectSamples.SAMPLES, function);
    }

    /** A parameter that varies is computed over {@code everyStep}, and each series gets all its values. */
    InstantVector apply(RangeFunction function, List<StepScalar> parameters, Supplier<InstantVector> everyStep) {
        AggregateCall series = collect(CollectSamples.SAMPLES, samples);
        PlanNode node = bySeries(series);
        var parameterValues = new ArrayList<Expr>();
        for (StepScalar parameter : parameters) {
            if (parameter.isConstant()) {
                parameterValues.add(parameter.formula());
            } else {
                InstantVector steps = parameter.asVector(everyStep.get());
                AggregateCall all = collect(CollectSamples.PAIRS, steps);
                var oneRow = new PlanNode.Aggregate(steps.node(), List.of(), List.of(all));
                node = new PlanNode.Join(JoinKind.Plain.INNER, node, oneRow, Exprs.TRUE);
                parameterValues.add(all.column().ref());
            }
        }
        return slide(node, series.column(), function, parameterValues);
    }

    /** As an instant selector sees them: a series whose latest sample is a staleness marker has ended. */
    InstantVector latest(RangeFunction function) {
        return slide(CollectSamples.SAMPLES_AND_MARKERS, function);
    }

    /** The samples themselves, without staleness markers. */
    InstantVector listed() {
        AggregateCall series = collect(CollectSamples.SAMPLES, samples);
        return unnest(bySeries(series), series.column());
    }

    private InstantVector slide(CollectSamples collector, RangeFunction function) {
        AggregateCall series = collect(collector, samples);
        return slide(bySeries(series), series.column(), function, List.of());
    }

    private InstantVector slide(PlanNode bySeries, Column series, RangeFunction function, List<Expr> parameterValues) {
        PlanNode node = bySeries;
        Expr firstStep = Exprs.bigint(0);
        if (windows.steps().count() > SlideWindows.STEPS_PER_CALL) {
            Column first = Column.fresh("first_step", DataType.BIGINT);
            node = unnest(node, List.of(new Assignment(first, firstSteps())));
            firstStep = first.ref();
        }
        List<Expr> arguments = Stream.concat(Stream.of(series.ref(), firstStep), parameterValues.stream())
                .toList();
        Projection projection = Projection.keeping(samples.seriesKeys());
        Column results = projection.add("results", Formulas.call(new SlideWindows(function, windows), arguments));
        return unnest(projection.over(node), results);
    }

    private Expr firstSteps() {
        return Formulas.list(
                DataType.BIGINT,
                LongStream.iterate(
                                0, step -> step < windows.steps().count(), step -> step + SlideWindows.STEPS_PER_CALL)
                        .mapToObj(step -> Scalar.ofLong(DataType.BIGINT, step))
                        .toList());
    }

    private static AggregateCall collect(CollectSamples collector, InstantVector rows) {
        return Formulas.aggregate(collector, rows.time().ref(), rows.value());
    }

    private PlanNode bySeries(AggregateCall series) {
        return new PlanNode.Aggregate(samples.node(), samples.seriesKeys(), List.of(series));
    }

    private InstantVector unnest(PlanNode series, Column packed) {
        Column time = Column.fresh("ts", DataType.TIMESTAMP);
        Column bits = Column.fresh("bits", DataType.BIGINT);
        PlanNode rows = unnest(
                series,
                List.of(
                        new Assignment(time, Formulas.call(SampleFunctions.TIMES, packed.ref())),
                        new Assignment(bits, Formulas.call(SampleFunctions.BITS, packed.ref()))));
        return new InstantVector(rows, samples.labels(), time, Formulas.call(SampleFunctions.FROM_BITS, bits.ref()));
    }

    static PlanNode unnest(PlanNode input, List<Assignment> lists) {
        return new PlanNode.Unnest(input, lists, Column.fresh("position", DataType.BIGINT), false);
    }
}
