package dev.sheaf.promql;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Assignment;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.promql.kernel.MergeSamples;
import dev.sheaf.promql.kernel.RangeFunction;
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
 *       Aggregate  merges the rows of each series
 * </pre>
 */
record RangeVector(Series series, StepWindows windows) implements BoundValue {
    /** The function's results, under the series' own labels. */
    InstantVector apply(RangeFunction function) {
        return slide(listed(), function, List.of());
    }

    /** A parameter that varies is computed over {@code everyStep}, and each series gets all its values. */
    InstantVector apply(RangeFunction function, List<StepScalar> parameters, Supplier<InstantVector> everyStep) {
        Series all = listed();
        var parameterValues = new ArrayList<Expr>();
        for (StepScalar parameter : parameters) {
            if (parameter.isConstant()) {
                parameterValues.add(parameter.formula());
            } else {
                Series oneRow = Series.of(parameter.asVector(everyStep.get()));
                all = all.over(new PlanNode.Join(JoinKind.Plain.INNER, all.node(), oneRow.node(), Exprs.TRUE));
                parameterValues.add(oneRow.samples().ref());
            }
        }
        return slide(all, function, parameterValues);
    }

    /** As an instant selector sees them: a series whose latest sample is a staleness marker has ended. */
    InstantVector latest(RangeFunction function) {
        return slide(series.merged(new MergeSamples(true, false)), function, List.of());
    }

    /** The samples themselves, without staleness markers. */
    Series listed() {
        return series.merged(new MergeSamples(false, false));
    }

    private InstantVector slide(Series merged, RangeFunction function, List<Expr> parameterValues) {
        Series rows = merged;
        Expr firstStep = Exprs.bigint(0);
        if (windows.steps().count() > SlideWindows.STEPS_PER_CALL) {
            Column first = Column.fresh("first_step", DataType.BIGINT);
            rows = rows.over(unnest(rows.node(), List.of(new Assignment(first, firstSteps()))));
            firstStep = first.ref();
        }
        List<Expr> arguments = Stream.concat(Stream.of(rows.samples().ref(), firstStep), parameterValues.stream())
                .toList();
        return rows.withSamples(Formulas.call(new SlideWindows(function, windows), arguments))
                .unnested();
    }

    private Expr firstSteps() {
        return Formulas.list(
                DataType.BIGINT,
                LongStream.iterate(
                                0, step -> step < windows.steps().count(), step -> step + SlideWindows.STEPS_PER_CALL)
                        .mapToObj(step -> Scalar.ofLong(DataType.BIGINT, step))
                        .toList());
    }

    static PlanNode unnest(PlanNode input, List<Assignment> lists) {
        return new PlanNode.Unnest(input, lists, Column.fresh("position", DataType.BIGINT), false);
    }
}
