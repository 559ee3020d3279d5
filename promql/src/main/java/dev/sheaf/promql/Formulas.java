package dev.sheaf.promql;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.optimizer.simplify.Simplifier;
import dev.sheaf.promql.kernel.FloatFunctions;
import dev.sheaf.promql.kernel.LabelSets;
import dev.sheaf.promql.syntax.InfixOperator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds the calls in a PromQL plan. Their arguments already have the right types. */
final class Formulas {
    static final Calls BUILT_IN = new Calls(FunctionRegistry.builtIn());
    static final Expr NO_LABEL = Exprs.nullOf(DataType.VARCHAR);

    private Formulas() {}

    static Expr number(double value) {
        return new Expr.Literal(Scalar.ofDouble(DataType.DOUBLE, value));
    }

    static Expr text(String value) {
        return new Expr.Literal(Scalar.ofText(value));
    }

    static Expr timestamp(long micros) {
        return new Expr.Literal(Scalar.ofLong(DataType.TIMESTAMP, micros));
    }

    static Expr list(DataType element, List<Scalar> elements) {
        return new Expr.Literal(NestedWriter.scalar(DataType.list(element), elements));
    }

    /** The empty text is no label. */
    static Expr label(Expr text) {
        return folded(Exprs.when(Exprs.compare(Comparison.NOT_EQUAL, text, text("")), text));
    }

    /** The labels as a JSON object. */
    static Expr labelSet(Map<String, Expr> labels) {
        return call(new LabelSets.Assemble(List.copyOf(labels.keySet())), List.copyOf(labels.values()));
    }

    /** A text that is equal for equal labels, and sorts by them in the order of their names. */
    static Expr labelText(Map<String, Expr> labels) {
        return Exprs.cast(labelSet(labels), DataType.VARCHAR);
    }

    static Expr call(ScalarFunction function, Expr... arguments) {
        return call(function, List.of(arguments));
    }

    static Expr call(ScalarFunction function, List<Expr> arguments) {
        DataType type =
                Objects.requireNonNull(function.resolve(describe(arguments))).result();
        return folded(new Expr.Call(new Operation.Invoke(function), arguments, type));
    }

    static Expr apply(InfixOperator operator, Expr left, Expr right) {
        return call(Objects.requireNonNull(FloatFunctions.OPERATORS.get(operator.symbol())), left, right);
    }

    /** A comparison of numbers as a BOOLEAN. */
    static Expr holds(InfixOperator comparison, Expr left, Expr right) {
        return Exprs.compare(Comparison.EQUAL, apply(comparison, left, right), number(1));
    }

    static AggregateCall aggregate(AggregateFunction function, Expr... values) {
        List<Expr> arguments = List.of(values);
        DataType type =
                Objects.requireNonNull(function.resolve(describe(arguments))).result();
        return new AggregateCall(Column.fresh(function.name(), type), function, arguments, false, Exprs.TRUE);
    }

    static AggregateCall count() {
        return BUILT_IN.aggregate("count", List.of(), false, Exprs.TRUE);
    }

    private static List<Argument> describe(List<Expr> arguments) {
        return arguments.stream().map(Exprs::argument).toList();
    }

    /** The binder tells constant scalars and labels by their being literals. */
    private static Expr folded(Expr expr) {
        Scalar value = Conversions.isConstant(expr) ? Simplifier.valueOf(expr) : null;
        return value == null ? expr : new Expr.Literal(value);
    }
}
