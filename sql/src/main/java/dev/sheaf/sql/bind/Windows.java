package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Ranking;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.logical.plan.WindowCall;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.NamedWindowContext;
import dev.sheaf.sql.parser.SqlParser.WindowContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The window functions of one SELECT. Calls over equal windows share one node. */
final class Windows {
    private static final Map<String, Ranking> RANKINGS = Arrays.stream(Ranking.values())
            .collect(Collectors.toMap(ranking -> ranking.name().toLowerCase(Locale.ROOT), ranking -> ranking));

    private static final Set<String> UNSUPPORTED =
            Set.of("lag", "lead", "ntile", "first_value", "last_value", "nth_value");

    private record Definition(List<Expr> partitionBy, List<Ordering> orderBy) {}

    private final List<NamedWindowContext> named;
    private final Map<Definition, Map<Ranking, Column>> calls = new LinkedHashMap<>();
    private final Set<Column> columns = new HashSet<>();

    Windows(List<NamedWindowContext> named) {
        this.named = named;
        for (NamedWindowContext window : named) {
            Name name = Name.of(window);
            if (name.select(named, Windows::nameOf).size() > 1) {
                throw Errors.name("The window " + name + " is defined twice");
            }
        }
    }

    static boolean isWindowFunction(String name) {
        return RANKINGS.containsKey(name) || UNSUPPORTED.contains(name);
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
        Ranking ranking = RANKINGS.get(name);
        if (ranking == null) {
            throw notRanking(name, syntax, scope);
        }
        if (!scope.clause().allowsWindows()) {
            throw misplaced(name, scope.clause());
        }
        if (syntax.expressions() != null || CallBinder.aggregateModifier(syntax) != null) {
            throw Errors.invalid("The window function " + name + " takes no arguments and no FILTER");
        }
        Scope inside = scope.in(Clause.WINDOW);
        Definition definition = syntax.window() != null
                ? define(syntax.window(), named, inside)
                : lookUp(Name.of(syntax.identifier()), named, inside);
        if (!calls.containsKey(definition)) {
            scope.binding().limits().stack();
        }
        return add(definition, ranking).ref();
    }

    private static SheafException notRanking(String name, CallContext syntax, Scope scope) {
        if (UNSUPPORTED.contains(name)) {
            return Errors.unsupported("The window function " + name);
        }
        if (scope.binding().calls().isAggregate(name)) {
            boolean framed = syntax.window() != null && syntax.window().frame() != null;
            return Errors.unsupported(
                    "The aggregate " + name + (framed ? " over a window frame" : " as a window function"));
        }
        return Errors.unknown(
                "window function", name, RANKINGS.keySet().stream().sorted().toList());
    }

    private Column add(Definition definition, Ranking ranking) {
        Column column = calls.computeIfAbsent(definition, _ -> new LinkedHashMap<>())
                .computeIfAbsent(ranking, _ -> Column.fresh(ranking.name().toLowerCase(Locale.ROOT), ranking.type()));
        columns.add(column);
        return column;
    }

    /** A frame is left unread, since no ranking depends on one. */
    private static Definition define(WindowContext syntax, List<NamedWindowContext> visible, Scope scope) {
        var expressions = new ExpressionBinder(scope);
        List<Expr> partitionBy = syntax.expressions() == null
                ? List.of()
                : expressions.bindAll(syntax.expressions().expression());
        List<Ordering> orderBy = syntax.sortKey().stream()
                .map(key -> Ordering.of(expressions.bind(key.expression()), key.direction()))
                .toList();
        if (syntax.identifier() == null) {
            return new Definition(partitionBy, orderBy);
        }
        Name name = Name.of(syntax.identifier());
        Definition base = lookUp(name, visible, scope);
        if (!partitionBy.isEmpty() || (!orderBy.isEmpty() && !base.orderBy().isEmpty())) {
            throw Errors.invalid("A window cannot override the PARTITION BY or ORDER BY of " + name);
        }
        return new Definition(base.partitionBy(), orderBy.isEmpty() ? base.orderBy() : orderBy);
    }

    /** A named window sees only those before it, which rules out cycles. */
    private static Definition lookUp(Name name, List<NamedWindowContext> visible, Scope scope) {
        List<NamedWindowContext> matching = name.select(visible, Windows::nameOf);
        if (matching.isEmpty()) {
            throw Errors.unknown(
                    "window", name.text(), visible.stream().map(Windows::nameOf).toList());
        }
        NamedWindowContext window = matching.getFirst();
        List<NamedWindowContext> earlier = List.copyOf(visible.subList(0, visible.indexOf(window)));
        return scope.binding().limits().nested(1, () -> define(window.window(), earlier, scope));
    }

    private static String nameOf(NamedWindowContext window) {
        return Name.of(window).text();
    }

    /** Adds the window nodes. {@code restate} carries their keys across the grouping. */
    PlanNode over(PlanNode input, UnaryOperator<Expr> restate) {
        if (calls.isEmpty()) {
            return input;
        }
        Projection keys = Projection.keeping(input.columns());
        var windows = new ArrayList<UnaryOperator<PlanNode>>();
        calls.forEach((definition, rankings) -> {
            List<Column> partitionBy = definition.partitionBy().stream()
                    .map(key -> keys.columnFor("partition_key", restate.apply(key)))
                    .distinct()
                    .toList();
            List<SortKey> orderBy = Ordering.keys(definition.orderBy(), keys, restate);
            List<WindowCall> windowCalls = rankings.entrySet().stream()
                    .map(call -> new WindowCall(call.getValue(), call.getKey()))
                    .toList();
            windows.add(below -> new PlanNode.Window(below, partitionBy, orderBy, windowCalls));
        });
        PlanNode node = keys.over(input);
        for (UnaryOperator<PlanNode> window : windows) {
            node = window.apply(node);
        }
        return node;
    }
}
