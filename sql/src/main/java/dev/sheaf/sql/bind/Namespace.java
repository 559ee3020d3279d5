package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.parser.SqlParser.ColumnPositionContext;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that a FROM clause gives to its columns. In {@code a JOIN b USING (k)} the merged {@code k} is among the
 * {@code columns}, while {@code a.k} and {@code b.k} are reached only through their {@code tables}.
 *
 * @param columns what a bare name can mean, in the order of {@code *}
 * @param synonyms second names of columns, which count only where no column has the name
 * @param chosen what COLUMNS stands for, while an expression is bound for each of its columns in turn
 */
record Namespace(
        Entries columns,
        List<NamedTable> tables,
        List<Entry> synonyms,
        @Nullable Supplier<Expr> chosen) {
    static final Namespace EMPTY = new Namespace(new Entries(List.of()), List.of(), List.of());

    Namespace(Entries columns, List<NamedTable> tables, List<Entry> synonyms) {
        this(columns, tables, synonyms, null);
    }

    /** {@code table} is empty if the column belongs to no named table. */
    record Entry(String table, String name, Column column) {
        @Override
        public String toString() {
            return table.isEmpty() ? name : table + "." + name;
        }
    }

    record NamedTable(String name, Entries columns) {}

    /** The columns of one table, whose name may be empty. */
    static Namespace of(String table, List<String> names, List<Column> columns) {
        var entries = new Entries(IntStream.range(0, names.size())
                .mapToObj(i -> new Entry(table, names.get(i), columns.get(i)))
                .toList());
        return new Namespace(entries, table.isEmpty() ? List.of() : List.of(new NamedTable(table, entries)), List.of());
    }

    /** Lets the columns of a namespace of one table also go by its schema, its catalog or both. */
    Namespace inSchemaOf(QualifiedName table) {
        String local = QualifiedName.local(table.schema());
        Stream<String> bySchema = Stream.of(local, table.isTemporary() ? QualifiedName.MAIN : local)
                .map(schema -> qualifier(schema, table.name()))
                .flatMap(name -> Stream.of(name, table.catalog() + "." + name));
        List<NamedTable> spellings = Stream.concat(bySchema, Stream.of(table.catalog() + "." + table.name()))
                .distinct()
                .map(name -> new NamedTable(name, columns))
                .toList();
        return new Namespace(columns, concat(tables, spellings), synonyms);
    }

    static String qualifier(String schema, String table) {
        return QualifiedName.schemaMeantBy(schema) + "." + table;
    }

    Namespace beside(Namespace other) {
        return new Namespace(
                new Entries(concat(columns, other.columns)),
                concat(tables, other.tables),
                concat(synonyms, other.synonyms));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    Namespace withColumns(List<Entry> others) {
        return new Namespace(new Entries(others), tables, synonyms);
    }

    Namespace choosing(Supplier<Expr> column) {
        return new Namespace(columns, tables, synonyms, column);
    }

    /** Lets the only column also go by the name of its table. */
    Namespace withTableAsSynonym() {
        Entry only = columns.getFirst();
        return new Namespace(columns, tables, List.of(new Entry(only.table(), only.table(), only.column())));
    }

    List<Entry> find(@Nullable Name table, Name name) {
        List<Entry> found = (table == null ? columns : columnsOf(table)).named(name);
        return found.isEmpty()
                ? name.select(table == null ? synonyms : table.select(synonyms, Entry::table), Entry::name)
                : found;
    }

    /** Empty if there is no such table. */
    Entries columnsOf(Name table) {
        List<NamedTable> matching = table.select(tables, NamedTable::name);
        if (matching.size() > 1) {
            throw Errors.name("The table name " + table + " is ambiguous: give each of its uses an alias");
        }
        return matching.isEmpty() ? EMPTY.columns : matching.getFirst().columns();
    }

    /** The column that {@code #2} stands for. */
    Entry at(ColumnPositionContext syntax) {
        var position = new BigInteger(syntax.INTEGER().getText().replace("_", ""));
        if (position.signum() == 0 || position.compareTo(BigInteger.valueOf(columns.size())) > 0) {
            throw Errors.name(
                    SqlState.UNKNOWN_COLUMN, "There is no column #" + position + ": FROM has " + columns.size());
        }
        return columns.get(position.intValue() - 1);
    }

    List<Column> plainColumns() {
        return columns.stream().map(Entry::column).toList();
    }

    String nameOf(Column column) {
        return columns.stream()
                .filter(entry -> entry.column().equals(column))
                .map(Entry::name)
                .findFirst()
                .orElse(column.name());
    }

    List<String> columnNames() {
        return columns.stream().map(Entry::name).toList();
    }

    List<String> tableNames() {
        return tables.stream().map(NamedTable::name).toList();
    }

    static SheafException ambiguous(Name name, List<?> matches) {
        return Errors.name(
                SqlState.AMBIGUOUS_COLUMN,
                "The column name " + name + " is ambiguous: it could be "
                        + matches.stream().map(Object::toString).collect(Collectors.joining(" or ")));
    }
}
