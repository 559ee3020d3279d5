package dev.sheaf.logical.builder;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.lambda.Lambda;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Cuts a lambda's body loose from the row around it. What the body takes from that row becomes a capture, which is computed
 * once for each list. A part that can fail or is volatile stays inside, since it must run for each element and for no empty list.
 */
final class Closure {
    private final List<Column> parameters;
    private final List<Expr> captures = new ArrayList<>();

    /** The variables that the body itself defines. */
    private final Set<Operation> variables = new HashSet<>();

    Closure(List<Column> parameters) {
        this.parameters = parameters;
    }

    List<Expr> captures() {
        return captures;
    }

    /** The expression over the inputs of a {@link Lambda}. */
    BoundExpr close(Expr part) {
        return switch (part) {
            case Expr.Literal(Scalar value) -> new BoundExpr.Constant(value);
            case Expr.ColumnRef(Column column)
            when parameters.contains(column) -> Lambda.input(parameters.indexOf(column), column.type());
            case Expr.Call call
            when !belongsToRow(call) -> {
                if (call.operation() instanceof Operation.Let(long variable)) {
                    variables.add(new Operation.Variable(variable));
                }
                yield new BoundExpr.Call(
                        call.operation(),
                        call.arguments().stream().map(this::close).toList(),
                        call.type());
            }
            default -> capture(part);
        };
    }

    /** The reverse of {@link #close}, given the values of the captures. */
    Expr open(BoundExpr part, List<Expr> values) {
        return switch (part) {
            case BoundExpr.Constant(Scalar value) -> new Expr.Literal(value);
            case BoundExpr.Input input ->
                input.index() < parameters.size()
                        ? parameters.get(input.index()).ref()
                        : values.get(input.index() - parameters.size());
            case BoundExpr.Call call ->
                new Expr.Call(
                        call.operation(),
                        call.arguments().stream()
                                .map(each -> open(each, values))
                                .toList(),
                        call.type());
        };
    }

    private boolean belongsToRow(Expr.Call call) {
        if (call.operation() instanceof Operation.Variable) {
            return !variables.contains(call.operation());
        }
        Set<Column> columns = Exprs.columns(call);
        return !columns.isEmpty() && Collections.disjoint(columns, parameters) && Exprs.isSafe(call);
    }

    private BoundExpr capture(Expr value) {
        if (!captures.contains(value)) {
            captures.add(value);
        }
        return Lambda.input(parameters.size() + captures.indexOf(value), value.type());
    }
}
