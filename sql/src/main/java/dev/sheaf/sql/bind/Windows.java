package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.SameValue;
import dev.sheaf.logical.builder.WindowCalls;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.NamedWindowContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The window functions of one SELECT. Calls that sort alike share one node, whatever their frames. */
final class Windows {
    private record Keys(List<Expr> partitionBy, List<Ordering> orderBy) {}

    private record Computation(
            WindowFunction function, List<SameValue> arguments, SameValue filter, WindowFrame frame) {
        static Computation of(WindowCall call) {
            List<SameValue> arguments =
                    call.arguments().stream().map(SameValue::new).toList();
            return new Computation(call.function(), arguments, new SameValue(call.filter()), call.frame());
        }
    }

    private final List<NamedWindowContext> named;
    private final Map<Keys, Map<Computation, WindowCall>> calls = new LinkedHashMap<>();
    private final Set<Column> columns = new HashSet<>();

    Windows(List<NamedWindowContext> named) {
        this.named = named;
        for (NamedWindowContext window : named) {
            Name name = Name.of(window);
            if (name.select(named, WindowDefinition::nameOf).size() > 1) {
                throw Errors.name("The window " + name + " is defined twice");
            }
        }
    }

    static boolean isWindowFunction(String name) {
        return WindowCalls.NAMES.contains(name);
    }

    static SheafException misplaced(String name, Clause clause) {
        String remedy = clause == Clause.WHERE || clause == Clause.HAVING ? "; use QUALIFY" : "";
        return Errors.invalid("The window function " + name + " is not allowed in " + clause + remedy);
    }

    boolean isEmpty() {
        return columns.isEmpty();
    }

    boolean defines(Column column) {
        return columns.contains(column);
    }

    boolean occurIn(Expr expr) {
        return !Collections.disjoint(columns, Exprs.columns(expr));
    }

    /** The column that will hold the call's value. */
    Expr bind(String name, CallContext syntax, Scope scope) {
        if (!isWindowFunction(name) && !scope.binding().calls().isAggregate(name) && !JsonBinder.isAggregate(name)) {
            throw Errors.unknown("window function", name, WindowCalls.NAMES);
        }
        if (!scope.clause().allowsWindows()) {
            throw misplaced(name, scope.clause());
        }
        Scope inside = scope.in(Clause.WINDOW);
        WindowDefinition window = syntax.window() != null
                ? WindowDefinition.bind(syntax.window(), named, inside)
                : WindowDefinition.lookUp(Name.of(syntax.identifier()), named, inside);
        WindowCall call = call(name, syntax, window.frame(), scope.in(Clause.WINDOW_ARGUMENT));
        var keys = new Keys(window.partitionBy(), window.orderBy());
        if (!calls.containsKey(keys)) {
            scope.binding().limits().stack();
        }
        Column column = calls.computeIfAbsent(keys, _ -> new LinkedHashMap<>())
                .computeIfAbsent(Computation.of(call), _ -> call)
                .column();
        columns.add(column);
        return column.ref();
    }

    private static WindowCall call(String name, CallContext syntax, WindowFrame frame, Scope scope) {
        String modifier = CallBinder.aggregateModifier(syntax);
        boolean isPlainEnd = modifier == null && (name.equals("first") || name.equals("last"));
        boolean isOrderedEnd = syntax.orderBy() != null && AggregateBinder.ENDS.contains(name);
        if (isOrderedEnd || (!isWindowFunction(name) && !isPlainEnd)) {
            return WindowCalls.aggregate(AggregateBinder.call(name, syntax, scope), frame);
        }
        if (modifier != null) {
            throw Errors.invalid(
                    "The window function " + name + " is not an aggregate, so it does not take " + modifier);
        }
        return WindowCalls.of(
                isPlainEnd ? name + "_value" : name,
                new ExpressionBinder(scope).bindAll(CallBinder.arguments(syntax)),
                AggregateBinder.ignoresNulls(syntax),
                frame);
    }

    /** Adds the window nodes. {@code restate} carries their keys and arguments across the grouping. */
    PlanNode over(PlanNode input, UnaryOperator<Expr> restate) {
        if (calls.isEmpty()) {
            return input;
        }
        Projection projection = Projection.keeping(input.columns());
        var windows = new ArrayList<UnaryOperator<PlanNode>>();
        calls.forEach((keys, computations) -> {
            List<Column> partitionBy = keys.partitionBy().stream()
                    .map(key -> projection.columnFor("partition_key", restate.apply(key)))
                    .distinct()
                    .toList();
            List<SortKey> orderBy = Ordering.keys(keys.orderBy(), projection, restate);
            List<WindowCall> restated = computations.values().stream()
                    .map(call -> call.mapExpressions(restate))
                    .toList();
            windows.add(below -> new PlanNode.Window(below, partitionBy, orderBy, restated));
        });
        PlanNode node = projection.over(input);
        for (UnaryOperator<PlanNode> window : windows) {
            node = window.apply(node);
        }
        return node;
    }
}
