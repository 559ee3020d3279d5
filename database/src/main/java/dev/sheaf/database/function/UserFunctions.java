package dev.sheaf.database.function;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.Binder;
import dev.sheaf.sql.SqlScript;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The built-in functions and those that the application has added to a database. Thread-safe. */
public final class UserFunctions {
    private volatile FunctionRegistry registry = FunctionRegistry.builtIn();

    public FunctionRegistry snapshot() {
        return registry;
    }

    /** Replaces whatever it had under {@code spelling}. Statements that are already bound keep the old. */
    public synchronized void register(String spelling, List<Declaration> overloads, Catalog catalog) {
        String name = spelling.toLowerCase(Locale.ROOT);
        requireFree(name, catalog);
        var scalars = new ArrayList<ScalarFunction>();
        var aggregates = new ArrayList<AggregateFunction>();
        for (Declaration overload : overloads) {
            // An open result type fails the registration, and not some later query.
            var _ = overload.result(name);
            if (overload.body() instanceof Body.Fold fold) {
                aggregates.add(new UserAggregate(name, overload, fold));
            } else {
                scalars.add(new UserScalar(name, overload));
            }
        }
        if (scalars.isEmpty() == aggregates.isEmpty()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The function " + name + " needs overloads that are all scalar or all aggregates");
        }
        registry = registry.with(name, scalars, aggregates);
    }

    /** Whether the node itself calls a function of the application's. */
    public static boolean occurIn(PlanNode node) {
        boolean aggregates = switch (node) {
            case PlanNode.Aggregate aggregate ->
                aggregate.calls().stream().anyMatch(call -> call.function() instanceof UserAggregate);
            case PlanNode.Window window ->
                window.calls().stream()
                        .anyMatch(call ->
                                call.function() instanceof WindowFunction.Aggregation(UserAggregate _, boolean _));
            default -> false;
        };
        return aggregates
                || Nodes.expressions(node).stream()
                        .anyMatch(expr -> Exprs.anyMatch(
                                expr,
                                part -> part instanceof Expr.Call call
                                        && call.operation() instanceof Operation.Invoke(UserScalar _)));
    }

    /** The grammar and the binder know names that the registry does not, such as coalesce, so only a call can tell. */
    private static void requireFree(String name, Catalog catalog) {
        if (!name.matches("[a-z][a-z0-9_]*")) {
            throw new SheafException(
                    ErrorKind.NAME,
                    "A function's name is a letter and then letters, digits or underscores, not \"" + name + "\"");
        }
        try {
            new Binder(catalog, FunctionRegistry.builtIn(), Instant.EPOCH)
                    .bind(SqlScript.parse("SELECT " + name + "()").getFirst());
        } catch (SheafException e) {
            if (e.kind() == ErrorKind.NAME) {
                return;
            }
        }
        throw new SheafException(ErrorKind.NAME, "The name " + name + " is that of a built-in function or a keyword");
    }
}
