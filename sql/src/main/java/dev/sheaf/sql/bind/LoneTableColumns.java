package dev.sheaf.sql.bind;

import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ColumnPositionContext;
import dev.sheaf.sql.parser.SqlParser.ColumnsContext;
import dev.sheaf.sql.parser.SqlParser.FromContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.SelectContext;
import dev.sheaf.sql.parser.SqlParser.SelectItemContext;
import dev.sheaf.sql.parser.SqlParser.StarContext;
import dev.sheaf.sql.parser.SqlParser.TableContext;
import java.util.ArrayDeque;
import java.util.HashSet;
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
                || FromBinder.joinCount(from) > 0
                || select.selectList() == null
                || !table.reshaping().isEmpty()
                || (table.tableAlias() != null && table.tableAlias().nameList() != null)) {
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
        var names = new HashSet<String>();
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
