package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.NamedColumn;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.RowScope;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Binds an expression that is part of a plan builder's operator, and not of a statement. */
public final class LoneExpressionBinder {
    private LoneExpressionBinder() {}

    public static DataType type(TypeContext syntax) {
        return Types.of(syntax, null);
    }

    /** Binds it as a select item, and hands its CTEs, aggregates and windows to {@code row}. */
    static Expr bind(ExpressionContext syntax, RowScope row, Environment environment) {
        List<Plan.Subtree> subtrees = environment.binding().subtrees();
        subtrees.addAll(row.subtrees());
        Scope scope = Scope.of(environment, namespace(row.columns()), Clause.SELECT);
        Expr value = scope.bind(syntax);
        row.carry(subtrees);
        if (!scope.windows().isEmpty()) {
            row.window(input -> scope.windows().over(input, UnaryOperator.identity()));
        }
        if (scope.grouping().over(Relations.singleRow()) instanceof PlanNode.Aggregate aggregate) {
            aggregate.calls().forEach(row::aggregate);
        }
        return value;
    }

    private static Namespace namespace(List<NamedColumn> columns) {
        List<Namespace.Entry> entries = columns.stream()
                .map(each -> new Namespace.Entry(each.alias(), each.name(), each.column()))
                .toList();
        var tables = new ArrayList<Namespace.NamedTable>();
        entries.stream()
                .filter(entry -> !entry.table().isEmpty())
                .collect(Collectors.groupingBy(Namespace.Entry::table, LinkedHashMap::new, Collectors.toList()))
                .forEach((alias, members) -> tables.add(new Namespace.NamedTable(alias, new Entries(members))));
        return new Namespace(new Entries(entries), tables, List.of());
    }
}
