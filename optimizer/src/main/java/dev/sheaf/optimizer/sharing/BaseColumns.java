package dev.sheaf.optimizer.sharing;

import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One column for each field of each table, so that the expressions of different queries can be compared. */
final class BaseColumns {
    private final Map<Origin, Column> columns = new HashMap<>();
    private final Map<Column, Origin> origins = new HashMap<>();

    record Origin(Table table, int field) {}

    Column of(Table table, int field) {
        return columns.computeIfAbsent(new Origin(table, field), origin -> {
            Field definition = table.fields().get(field);
            Column column = Column.fresh(definition.name(), definition.type());
            origins.put(column, origin);
            return column;
        });
    }

    /** The base column that each of the scan's own stands for. */
    Map<Column, Expr> of(PlanNode.Scan scan) {
        var definitions = new HashMap<Column, Expr>();
        for (int i = 0; i < scan.fields().size(); i++) {
            definitions.put(
                    scan.columns().get(i),
                    of(scan.table(), scan.fields().get(i)).ref());
        }
        return definitions;
    }

    Origin origin(Column base) {
        return Objects.requireNonNull(origins.get(base));
    }

    boolean readsOnly(Expr expr, Set<Table> tables) {
        Set<Column> read = Exprs.columns(expr);
        return !read.isEmpty() && belongTo(read, tables);
    }

    boolean belongTo(Set<Column> columns, Set<Table> tables) {
        for (Column column : columns) {
            if (!tables.contains(origin(column).table())) {
                return false;
            }
        }
        return true;
    }
}
