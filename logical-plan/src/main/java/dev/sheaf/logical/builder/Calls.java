package dev.sheaf.logical.builder;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.registry.Resolved;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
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

    public Expr scalar(String name, Expr... arguments) {
        return scalar(name, List.of(arguments));
    }

    public Expr scalar(String name, List<Expr> arguments) {
        Resolved<ScalarFunction> resolved = registry.resolveScalar(name, describe(arguments));
        Signature signature = resolved.signature();
        return new Expr.Call(
                new Operation.Invoke(resolved.function()),
                Conversions.cast(arguments, signature.parameters()),
                signature.result());
    }

    /** An aggregate that defines a fresh column. {@code filter} is TRUE if it takes every row. */
    public AggregateCall aggregate(String name, List<Expr> arguments, boolean distinct, Expr filter) {
        Resolved<AggregateFunction> resolved = registry.resolveAggregate(name, describe(arguments));
        Signature signature = resolved.signature();
        return new AggregateCall(
                Column.fresh(name, signature.result()),
                resolved.function(),
                Conversions.cast(arguments, signature.parameters()),
                distinct,
                Conversions.condition(filter, "The argument of FILTER"));
    }

    private static List<Argument> describe(List<Expr> arguments) {
        return arguments.stream().map(Exprs::argument).toList();
    }
}
