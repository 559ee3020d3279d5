package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Set;

/** The rows of SHOW TABLES and DESCRIBE, under DuckDB's column names. */
final class Listings {
    private static final List<String> DESCRIPTION =
            List.of("column_name", "column_type", "null", "key", "default", "extra");

    private Listings() {}

    static Plan.Root tables(Catalog catalog) {
        return listing(
                List.of("name"),
                catalog.relationNames().stream()
                        .map(name -> List.of(Literals.text(name)))
                        .toList());
    }

    /** {@code notNull} names the columns that are declared NOT NULL. */
    static Plan.Root columns(List<Field> fields, Set<String> notNull) {
        Expr none = Exprs.nullOf(DataType.VARCHAR);
        return listing(
                DESCRIPTION,
                fields.stream()
                        .map(field -> List.of(
                                Literals.text(field.name()),
                                Literals.text(field.type().toString()),
                                Literals.text(notNull.contains(field.name()) ? "NO" : "YES"),
                                none,
                                none,
                                none))
                        .toList());
    }

    private static Plan.Root listing(List<String> names, List<List<Expr>> rows) {
        List<Column> columns =
                names.stream().map(name -> Column.fresh(name, DataType.VARCHAR)).toList();
        return new Plan.Root(new PlanNode.Values(columns, rows), names);
    }
}
