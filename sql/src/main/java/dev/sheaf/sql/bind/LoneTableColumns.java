package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ColumnPositionContext;
import dev.sheaf.sql.parser.SqlParser.ColumnsContext;
import dev.sheaf.sql.parser.SqlParser.FromContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.SelectContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemContext;
import dev.sheaf.sql.parser.SqlParser.SelectListContext;
import dev.sheaf.sql.parser.SqlParser.StarContext;
import dev.sheaf.sql.parser.SqlParser.TableContext;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;

/**
 * Finds, from the text alone and before the table is opened, all that a SELECT of one table can name in it. Whatever could
 * reach a column without spelling its name, such as a star or a subquery, makes that any column.
 */
final class LoneTableColumns {
    private LoneTableColumns() {}

    static NamedColumns of(TableContext table) {
        if (!(table.getParent().getParent() instanceof FromContext from)
                || !(from.getParent() instanceof SelectContext select)
                || select.selectList() == null
                || !keepsItsNames(table, from)) {
            return NamedColumns.ANY;
        }
        var ahead = new ArrayDeque<>(select.getRuleContexts(ParserRuleContext.class));
        ahead.remove(from);
        ParserRuleContext outer = select;
        while (outer != null && !(outer instanceof QueryContext)) {
            outer = outer.getParent();
        }
        if (outer instanceof QueryContext query && query.orderBy() != null) {
            ahead.add(query.orderBy());
        }
        return namedBy(ahead, Set.of());
    }

    /**
     * If a view is {@code SELECT * FROM table}, perhaps with a WHERE: its table, and all that a query which has {@code named}
     * of the view can name in that. Otherwise nothing.
     */
    static Map<TableContext, NamedColumns> behind(QueryContext view, NamedColumns named) {
        ParserRuleContext part = view;
        while (!(part instanceof SelectContext)
                && part.getChildCount() == 1
                && part.getChild(0) instanceof ParserRuleContext only) {
            part = only;
        }
        if (named.names() == null || !(part instanceof SelectContext select) || select.from() == null) {
            return Map.of();
        }
        var rest = new ArrayDeque<>(select.getRuleContexts(ParserRuleContext.class));
        rest.remove(select.from());
        rest.removeIf(clause ->
                clause instanceof SelectListContext && clause.getText().equalsIgnoreCase("SELECT*"));
        TableContext table = select.from().joinedTable(0).table();
        return keepsItsNames(table, select.from()) && rest.stream().allMatch(clause -> clause.equals(select.where))
                ? Map.of(table, namedBy(rest, named.names()))
                : Map.of();
    }

    private static boolean keepsItsNames(TableContext table, FromContext from) {
        return FromBinder.joinCount(from) == 0
                && table.reshaping().isEmpty()
                && (table.tableAlias() == null || table.tableAlias().nameList() == null);
    }

    private static NamedColumns namedBy(ArrayDeque<ParserRuleContext> ahead, Set<String> others) {
        var names = new HashSet<>(others);
        while (!ahead.isEmpty()) {
            ParserRuleContext part = ahead.removeFirst();
            if (mayReachAnyColumn(part)) {
                return NamedColumns.ANY;
            } else if (part instanceof ColumnNameContext column) {
                names.add(Name.of(column.qualifiedName()).text());
            } else {
                ahead.addAll(part.getRuleContexts(ParserRuleContext.class));
            }
        }
        return new NamedColumns(names);
    }

    private static boolean mayReachAnyColumn(ParserRuleContext part) {
        return switch (part) {
            case StarContext _, ColumnsContext _, ColumnPositionContext _, QueryContext _ -> true;
            case SelectItemContext item -> item.getStop().getText().equals("*");
            case ColumnNameContext column -> !column.qualifiedName().label().isEmpty();
            default -> false;
        };
    }
}
