package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of SHOW TABLES and DESCRIBE, under DuckDB's column names. */
final class Listings {
    private static final List<String> DESCRIPTION =
            List.of("column_name", "column_type", "null", "key", "default", "extra");

    private Listings() {}

    static Plan.Root tables(List<String> names) {
        return listing(
                List.of("name"),
                names.stream().map(name -> List.of(Literals.text(name))).toList());
    }

    /** The columns of a query. */
    static Plan.Root columns(List<Field> fields) {
        return listing(
                DESCRIPTION,
                fields.stream().map(field -> describe(field, Set.of(), null)).toList());
    }

    /** The columns of a table or a view, with what is declared of them. */
    static Plan.Root columns(List<Field> fields, QualifiedName table, Catalog catalog) {
        Optional<TableDefinition> definition = catalog.definition(table);
        return listing(
                DESCRIPTION,
                IntStream.range(0, fields.size())
                        .mapToObj(i -> describe(
                                fields.get(i),
                                catalog.constraints(table, fields.get(i).name()),
                                definition
                                        .map(declared ->
                                                declared.columns().get(i).defaultValue())
                                        .orElse(null)))
                        .toList());
    }

    private static List<Expr> describe(Field field, Set<ColumnConstraint> constraints, @Nullable String defaultValue) {
        Expr none = Exprs.nullOf(DataType.VARCHAR);
        Expr key = constraints.contains(ColumnConstraint.PRIMARY_KEY)
                ? Literals.text("PRI")
                : constraints.contains(ColumnConstraint.UNIQUE_KEY) ? Literals.text("UNI") : none;
        return List.of(
                Literals.text(field.name()),
                Literals.text(field.type().uncollated().toString()),
                Literals.text(constraints.contains(ColumnConstraint.NOT_NULL) ? "NO" : "YES"),
                key,
                defaultValue == null ? none : Literals.text(defaultValue),
                none);
    }

    static Plan.Root listing(List<String> names, List<List<Expr>> rows) {
        List<Column> columns =
                names.stream().map(name -> Column.fresh(name, DataType.VARCHAR)).toList();
        return new Plan.Root(new PlanNode.Values(columns, rows), names);
    }
}
