package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.OrderedAggregates;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.registry.Resolved;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.ArrayList;
import java.util.List;

/** Calls of the functions and operators in a registry. */
public final class Calls {
    private final FunctionRegistry registry;

    public Calls(FunctionRegistry registry) {
        this.registry = registry;
    }

    public boolean isScalar(String name) {
        return registry.isScalar(name);
    }

    public boolean isAggregate(String name) {
        return registry.isAggregate(name);
    }

    public List<String> names() {
        return registry.names();
    }

    public Expr scalar(String name, Expr... arguments) {
        return scalar(name, List.of(arguments));
    }

    public Expr scalar(String name, List<Expr> arguments) {
        if (Collations.occurIn(arguments)) {
            return Collations.scalar(this, name, arguments);
        }
        Resolved<ScalarFunction> resolved = registry.resolveScalar(name, describe(arguments));
        Signature signature = resolved.signature();
        List<Expr> points = signature.result().isNested() ? arguments : LocalTimes.besideInstants(arguments);
        if (!points.equals(arguments)) {
            return scalar(name, points);
        }
        var call = new Expr.Call(
                new Operation.Invoke(resolved.function()),
                Conversions.cast(arguments, signature.parameters()),
                signature.result());
        return SessionZone.bind(call, resolved.function(), this);
    }

    /** An aggregate that defines a fresh column. {@code filter} is TRUE if it takes every row. */
    public AggregateCall aggregate(String name, List<Expr> arguments, boolean distinct, Expr filter) {
        if (Collations.occurIn(arguments)) {
            return Collations.aggregate(this, name, arguments, distinct, filter);
        }
        Resolved<AggregateFunction> resolved = registry.resolveAggregate(name, describe(arguments));
        Signature signature = resolved.signature();
        return new AggregateCall(
                Column.fresh(name, signature.result()),
                resolved.function(),
                Conversions.cast(arguments, signature.parameters()),
                distinct,
                Conversions.condition(filter, "The argument of FILTER"));
    }

    /** A key of the ORDER BY inside an aggregate. */
    public record OrderKey(Expr value, boolean descending, boolean nullsFirst) {}

    /** The call with its rows in an order. If it is DISTINCT, the keys must be among its arguments. */
    public static AggregateCall ordered(AggregateCall call, List<OrderKey> keys) {
        if (keys.isEmpty()) {
            return call;
        }
        if (call.function().takesDirection()) {
            return directed(call, keys.getFirst());
        }
        var arguments = new ArrayList<>(call.arguments());
        var columns = new ArrayList<SortColumn>();
        for (OrderKey key : keys) {
            Expr value = Collations.key(key.value());
            if (call.distinct() && !call.arguments().contains(value) && !isFirstArgument(value, call)) {
                throw new SheafException(
                        ErrorKind.INVALID,
                        "With DISTINCT, the ORDER BY keys of " + call.function().name()
                                + " must be among its arguments");
            }
            if (!arguments.contains(value)) {
                arguments.add(value);
            }
            columns.add(new SortColumn(arguments.indexOf(value), "", value.type(), key.descending(), key.nullsFirst()));
        }
        List<DataType> types = call.arguments().stream().map(Expr::type).toList();
        if (OrderedAggregates.ignoresOrder(call.function(), types)) {
            return call;
        }
        var function = OrderedAggregates.of(call.function(), types, List.copyOf(columns));
        return new AggregateCall(call.column(), function, List.copyOf(arguments), call.distinct(), call.filter());
    }

    /** A percentile sorts its own values. In descending order it counts the fraction from the top. */
    private static AggregateCall directed(AggregateCall call, OrderKey key) {
        if (!key.descending()) {
            return call;
        }
        if (!isFirstArgument(key.value(), call) || call.arguments().size() > 2) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "To count from the top, " + call.function().name() + " is written "
                            + call.function().name() + "(x, fraction ORDER BY x DESC), with the same x");
        }
        List<Expr> arguments =
                List.of(call.arguments().getFirst(), call.arguments().getLast(), Exprs.TRUE);
        return new AggregateCall(call.column(), call.function(), arguments, call.distinct(), call.filter());
    }

    /** Whether the call takes {@code value}, or a cast of it, first. */
    public static boolean isFirstArgument(Expr value, AggregateCall call) {
        return call.arguments().stream().limit(1).anyMatch(first -> first.equals(Exprs.cast(value, first.type())));
    }

    private static List<Argument> describe(List<Expr> arguments) {
        return arguments.stream().map(LocalTimes::fold).map(Exprs::argument).toList();
    }
}
