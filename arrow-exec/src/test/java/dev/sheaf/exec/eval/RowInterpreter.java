package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Vector;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** The meaning of every operation, one row at a time and with no shortcut but those that SQL requires. */
record RowInterpreter(List<Vector> columns, int row) {
    private static final Scalar UNKNOWN = Scalar.nullOf(DataType.BOOLEAN);

    Scalar evaluate(BoundExpr expression) {
        return switch (expression) {
            case BoundExpr.Input input -> columns.get(input.index()).get(row, input.type());
            case BoundExpr.Constant(Scalar value) -> value;
            case BoundExpr.Call call -> evaluateCall(call);
        };
    }

    private Scalar evaluateCall(BoundExpr.Call call) {
        List<BoundExpr> arguments = call.arguments();
        return switch (call.operation()) {
            case Operation.And _ -> junction(arguments.stream().map(this::evaluate), false);
            case Operation.Or _ -> junction(arguments.stream().map(this::evaluate), true);
            case Operation.Not _ -> compare(Comparison.EQUAL, evaluate(arguments.getFirst()), Scalar.FALSE);
            case Operation.IsNull _ ->
                Scalar.ofBoolean(evaluate(arguments.getFirst()).isNull());
            case Operation.Compare(Comparison comparison) ->
                compare(comparison, evaluate(arguments.getFirst()), evaluate(arguments.getLast()));
            case Operation.In(List<Scalar> list) -> {
                Scalar value = evaluate(arguments.getFirst());
                yield junction(list.stream().map(member -> compare(Comparison.EQUAL, value, member)), true);
            }
            case Operation.Case _ -> choose(arguments);
            case Operation.Let _, Operation.Variable _, Operation.Try _ ->
                throw new IllegalArgumentException("Not generated: " + call);
            case Operation.Coalesce _ ->
                arguments.stream()
                        .map(this::evaluate)
                        .filter(value -> !value.isNull())
                        .findFirst()
                        .orElse(Scalar.nullOf(call.type()));
            case Operation.Cast _ -> {
                Scalar value = evaluate(arguments.getFirst());
                yield value.isNull() ? Scalar.nullOf(call.type()) : widen(value, call.type());
            }
            case Operation.Invoke(ScalarFunction function) -> {
                List<Scalar> values = arguments.stream().map(this::evaluate).toList();
                yield values.stream().anyMatch(Scalar::isNull)
                        ? Scalar.nullOf(call.type())
                        : ((TestFunction) function).apply(values);
            }
        };
    }

    private static Scalar widen(Scalar integer, DataType type) {
        return type.isFloating() ? Scalar.ofDouble(type, (double) integer.low()) : Scalar.ofLong(type, integer.low());
    }

    private static Scalar compare(Comparison comparison, Scalar left, Scalar right) {
        return !comparison.isNullSafe() && (left.isNull() || right.isNull())
                ? UNKNOWN
                : Scalar.ofBoolean(comparison.holds(left.compareTo(right)));
    }

    private static Scalar junction(Stream<Scalar> terms, boolean decisive) {
        Scalar outcome = Scalar.ofBoolean(!decisive);
        for (Iterator<Scalar> rest = terms.iterator(); rest.hasNext(); ) {
            Scalar term = rest.next();
            if (term.equals(Scalar.ofBoolean(decisive))) {
                return term;
            }
            outcome = term.isNull() ? UNKNOWN : outcome;
        }
        return outcome;
    }

    private Scalar choose(List<BoundExpr> arguments) {
        for (int i = 0; i + 1 < arguments.size(); i += 2) {
            if (evaluate(arguments.get(i)).equals(Scalar.TRUE)) {
                return evaluate(arguments.get(i + 1));
            }
        }
        return evaluate(arguments.getLast());
    }
}
