package dev.sheaf.database.catalog;

import dev.sheaf.catalog.CatalogEntry;
import dev.sheaf.catalog.TableEntry;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.statement.Statement;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The standard's tables about the catalog, with the columns that tools read, and one for indexes.
 *
 * @param entries the schemas and their entries
 * @param fieldsOf gives no fields for a table that cannot be read now
 */
record InformationSchema(
        Collection<CatalogEntry> entries,
        Function<CatalogEntry, List<Field>> fieldsOf,
        Collection<String> functions,
        List<String> tableFunctions) {
    static final List<String> TABLES = List.of(
            "check_constraints",
            "column_options",
            "columns",
            "index_columns",
            "key_column_usage",
            "routines",
            "schemata",
            "sequences",
            "table_constraints",
            "tables",
            "views");

    static final String TABLE = "table_catalog, table_schema, table_name";

    /** {@code name} is one of {@link #TABLES}. */
    Table table(String name) {
        SystemTable table = switch (name) {
            case "schemata" -> schemata();
            case "routines" -> routines();
            case "tables" -> tables();
            case "views" -> views();
            case "columns" -> columns();
            case "table_constraints" -> new DefinitionTables(entries).constraints();
            case "check_constraints" -> new DefinitionTables(entries).checks();
            case "column_options" -> new DefinitionTables(entries).columnOptions();
            case "sequences" -> new DefinitionTables(entries).sequences();
            case "key_column_usage" -> new DefinitionTables(entries).keyColumns();
            case "index_columns" -> new DefinitionTables(entries).indexColumns();
            default -> throw new IllegalArgumentException(name);
        };
        return table.build();
    }

    private SystemTable schemata() {
        var table = new SystemTable("schemata", "catalog_name, schema_name");
        Stream.concat(
                        Stream.of(QualifiedName.INFORMATION_SCHEMA),
                        entries.stream()
                                .map(CatalogEntry::name)
                                .filter(QualifiedName::isSchema)
                                .map(QualifiedName::name))
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .forEach(schema -> table.add(QualifiedName.catalogOf(schema), QualifiedName.local(schema)));
        return table;
    }

    /** Functions belong to no schema. Operators are left out. */
    private SystemTable routines() {
        var table = new SystemTable("routines", "routine_name, routine_type, returns_table BOOLEAN");
        functions.stream()
                .filter(name -> Character.isJavaIdentifierStart(name.charAt(0)))
                .distinct()
                .forEach(name -> table.add(name, "FUNCTION", false));
        tableFunctions.forEach(name -> table.add(name, "FUNCTION", true));
        return table;
    }

    private SystemTable tables() {
        var table = new SystemTable("tables", TABLE + ", table_type, is_insertable_into, table_comment");
        for (CatalogEntry entry : relations()) {
            String type = entry.name().isTemporary() ? "LOCAL TEMPORARY" : "BASE TABLE";
            table.add(row(
                    entry,
                    entry.kind() == Statement.Kind.VIEW ? "VIEW" : type,
                    yesOrNo((entry instanceof TableEntry && entry.kind() != Statement.Kind.SUMMARY)
                            || entry instanceof StreamEntry),
                    entry.comment()));
        }
        return table;
    }

    private SystemTable views() {
        var table = new SystemTable("views", TABLE + ", view_definition");
        for (CatalogEntry entry : relations()) {
            if (entry instanceof CatalogEntry.View view) {
                table.add(row(entry, view.view() instanceof Relation.View query ? query.sql() : null));
            }
        }
        return table;
    }

    private SystemTable columns() {
        var table = new SystemTable("columns", TABLE + """
                , column_name, ordinal_position INTEGER, column_default, is_nullable, data_type, numeric_precision INTEGER,
                numeric_precision_radix INTEGER, numeric_scale INTEGER, character_maximum_length INTEGER, is_identity,
                identity_generation, is_generated, generation_expression, column_comment""");
        for (CatalogEntry entry : relations()) {
            int position = 0;
            for (Field field : fieldsOf.apply(entry)) {
                DataType type = field.type().uncollated();
                ColumnDefinition column = entry instanceof TableEntry declared
                        ? declared.definition().columns().get(position)
                        : ColumnDefinition.of(position, field);
                boolean isComputed = column.origin() == ColumnDefinition.Origin.COMPUTED;
                position++;
                table.add(row(
                        entry,
                        field.name(),
                        position,
                        column.defaultValue(),
                        yesOrNo(!entry.constraints(field.name()).contains(ColumnConstraint.NOT_NULL)),
                        type.toString(),
                        precision(type),
                        type.isNumeric() ? (Integer) (type.isDecimal() ? 10 : 2) : null,
                        type.isDecimal() || type.isInteger() ? (Integer) type.scale() : null,
                        null,
                        yesOrNo(column.isIdentity()),
                        column.isIdentity() ? (column.isGeneratedAlways() ? "ALWAYS" : "BY DEFAULT") : null,
                        isComputed ? "ALWAYS" : "NEVER",
                        isComputed ? column.expression() : null,
                        column.comment()));
            }
        }
        return table;
    }

    private static @Nullable Integer precision(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.SIZE;
            case SMALLINT -> Short.SIZE;
            case INTEGER -> Integer.SIZE;
            case BIGINT -> Long.SIZE;
            case REAL -> Float.PRECISION;
            case DOUBLE -> Double.PRECISION;
            case DECIMAL -> type.precision();
            default -> null;
        };
    }

    private List<CatalogEntry> relations() {
        return entries.stream().filter(entry -> entry.name().isRelation()).toList();
    }

    private static @Nullable Object[] row(CatalogEntry entry, @Nullable Object... rest) {
        return after(entry.name(), rest);
    }

    static @Nullable Object[] after(QualifiedName name, @Nullable Object... rest) {
        return Stream.concat(
                        Stream.of(name.catalog(), QualifiedName.local(name.schema()), name.name()), Arrays.stream(rest))
                .toArray();
    }

    static String yesOrNo(boolean value) {
        return value ? "YES" : "NO";
    }
}
