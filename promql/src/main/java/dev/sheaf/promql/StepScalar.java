package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.promql.kernel.ReduceValues;
import dev.sheaf.promql.kernel.Reduction;
import dev.sheaf.promql.kernel.SampleFunctions;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One number for each step.
 *
 * @param sources at most one row for each step, whose columns the formula reads. They are NULL at any other step
 * @param formula never NULL. It reads the step's time as {@link #TIME}
 */
record StepScalar(List<InstantVector> sources, Expr formula) implements BoundValue {
    private static final Column TIME = Column.fresh("ts", DataType.TIMESTAMP);

    static StepScalar constant(double value) {
        return new StepScalar(List.of(), Formulas.number(value));
    }

    /** The step's time in seconds. */
    static StepScalar time() {
        return new StepScalar(List.of(), Formulas.call(SampleFunctions.SECONDS, TIME.ref()));
    }

    /** The value of the vector's only series, or NaN at a step where it has more or fewer. */
    static StepScalar of(InstantVector vector) {
        AggregateCall count = Formulas.count();
        AggregateCall value = Formulas.aggregate(new ReduceValues(Reduction.MAX), vector.value());
        Expr isAlone = Exprs.compare(Comparison.EQUAL, count.column().ref(), Exprs.bigint(1));
        return new StepScalar(
                List.of(vector.withLabels(Map.of())
                        .merged(List.of(count, value), value.column().ref())),
                Exprs.when(isAlone, value.column().ref(), Formulas.number(Double.NaN)));
    }

    boolean isConstant() {
        return formula instanceof Expr.Literal;
    }

    StepScalar map(UnaryOperator<Expr> function) {
        return new StepScalar(sources, function.apply(formula));
    }

    StepScalar combine(StepScalar other, BinaryOperator<Expr> function) {
        return new StepScalar(
                Stream.concat(sources.stream(), other.sources.stream()).toList(),
                function.apply(formula, other.formula));
    }

    /** The vector, with the columns that {@link #at} reads. */
    InstantVector joinedTo(InstantVector vector) {
        PlanNode node = vector.node();
        for (InstantVector source : sources) {
            Expr sameStep = Exprs.compare(
                    Comparison.EQUAL, vector.time().ref(), source.time().ref());
            node = new PlanNode.Join(JoinKind.Plain.LEFT, node, source.node(), sameStep);
        }
        return vector.over(node);
    }

    /** The number, in a row of a vector that it has been {@linkplain #joinedTo joined to}. */
    Expr at(InstantVector vector) {
        return Exprs.substitute(formula, Map.of(TIME, vector.time().ref()));
    }

    /** {@code everyStep} is {@link PromqlBinder#everyStep}. */
    InstantVector asVector(InstantVector everyStep) {
        InstantVector vector = joinedTo(everyStep);
        return vector.withValue(at(vector));
    }
}
