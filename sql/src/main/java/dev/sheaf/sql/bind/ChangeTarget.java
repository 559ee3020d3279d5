package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.DefaultContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.TargetContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The table whose rows a statement changes, or the stream that it inserts into or deletes from. */
final class ChangeTarget {
    private final Environment environment;
    private final QualifiedName name;
    private final String alias;
    private final @Nullable Table table;

    /** What it is, if it only takes new rows. */
    private final @Nullable String appendOnly;

    private final TableDefinition definition;
    private final ColumnExpressions expressions;
    private @Nullable FromItem rows;
    private boolean onlyDeletes;

    ChangeTarget(Environment environment, QualifiedNameContext syntax, @Nullable ParserRuleContext alias) {
        Catalog catalog = environment.binding().catalog();
        this.environment = environment;
        this.name = new TableNames(environment.binding()).resolve(syntax);
        this.alias = alias == null ? name.name() : Name.of(alias).text();
        Optional<Table> stream = catalog.streamDefinition(name);
        Optional<List<Field>> folder = catalog.folderColumns(name);
        this.appendOnly = stream.isPresent() ? "a stream" : folder.isPresent() ? "an external table" : null;
        this.table = folder.isPresent() ? null : stream.orElseGet(this::stored);
        List<Field> fields = table == null ? folder.orElseThrow() : table.fields();
        this.definition = catalog.definition(name).orElseGet(() -> TableDefinition.of(fields));
        this.expressions = new ColumnExpressions(environment.binding(), name);
    }

    /** A table that the statement itself makes, or fills anew. */
    ChangeTarget(Environment environment, QualifiedName name, TableDefinition definition) {
        this.environment = environment;
        this.name = name;
        this.alias = name.name();
        this.appendOnly = null;
        this.table = null;
        this.definition = definition;
        this.expressions = new ColumnExpressions(environment.binding(), name);
    }

    static ChangeTarget of(Environment environment, TargetContext syntax) {
        return new ChangeTarget(
                environment,
                syntax.qualifiedName(),
                syntax.identifier() != null ? syntax.identifier() : syntax.bareAlias());
    }

    private Table stored() {
        if (!(new TableBinder(environment).relation(name) instanceof Relation.Stored(Table stored))) {
            throw Errors.invalid(
                    "Cannot change the rows of " + Errors.quote(name)
                            + ", which is a view or a summary, or an external table that is not a folder of just its declared columns");
        }
        return stored;
    }

    Environment environment() {
        return environment;
    }

    QualifiedName name() {
        return name;
    }

    @Nullable
    String appendOnly() {
        return appendOnly;
    }

    boolean isStream() {
        return appendOnly != null && table != null;
    }

    /** For a statement that does nothing but delete rows, which a stream allows. */
    ChangeTarget forDeletion() {
        onlyDeletes = true;
        return this;
    }

    TableDefinition definition() {
        return definition;
    }

    List<ColumnDefinition> columns() {
        return definition.columns();
    }

    ColumnExpressions expressions() {
        return expressions;
    }

    /** The rows as they are before the statement. The node also has their {@link #rowId}. */
    FromItem rows() {
        if (rows == null) {
            PlanNode scan = scan();
            rows = new FromItem(scan, namespaceOf(scan.columns()));
        }
        return rows;
    }

    /** A further scan of the same rows. */
    PlanNode scan() {
        if (appendOnly != null && !(onlyDeletes && isStream())) {
            throw Errors.invalid("Cannot change the rows of " + Errors.quote(name) + ", which is " + appendOnly);
        }
        Table identified = Objects.requireNonNull(table)
                .withRowIds()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "Table " + Errors.quote(name)
                                + " does not support UPDATE or DELETE: its rows are not the database's own"));
        return TableBinder.scan(alias, identified).node();
    }

    Column rowId() {
        return rows().node().columns().getLast();
    }

    /** Gives the names of the table to a row of it. */
    Namespace namespaceOf(List<Column> row) {
        Namespace namespace = Namespace.of(alias, definition.columnNames(), row);
        return alias.equals(name.name()) ? namespace.inSchemaOf(name) : namespace;
    }

    /** Where the named columns are in the table. */
    List<Integer> positions(List<Name> names) {
        var index = new NameIndex<>(
                allPositions(), position -> columns().get(position).name());
        var positions = new LinkedHashSet<Integer>();
        for (Name column : names) {
            List<Integer> matching = index.select(column);
            if (matching.isEmpty()) {
                throw Errors.name(
                        SqlState.UNKNOWN_COLUMN,
                        "Unknown column " + column + " in table " + Errors.quote(name)
                                + Suggestions.hint(column.text(), definition.columnNames()));
            }
            if (!positions.add(matching.getFirst())) {
                throw Errors.name("The column " + column + " is named twice");
            }
        }
        return List.copyOf(positions);
    }

    /** The columns that {@code count} values fill: those named, or else all, or all that are not computed. */
    List<Integer> positions(List<Name> names, int count) {
        if (!names.isEmpty()) {
            return positions(names);
        }
        return count == columns().size() ? allPositions() : writablePositions();
    }

    List<Integer> writablePositions() {
        return allPositions().stream()
                .filter(position -> columns().get(position).origin() != ColumnDefinition.Origin.COMPUTED)
                .toList();
    }

    private List<Integer> allPositions() {
        return IntStream.range(0, columns().size()).boxed().toList();
    }

    /** Query builders write the table's name before a column's in SET, as they do everywhere else. */
    Name assignedColumn(QualifiedNameContext syntax) {
        List<Name> parts = Name.partsOf(syntax);
        List<String> path = List.of(alias, QualifiedName.local(name.schema()), name.catalog());
        List<Name> qualifiers = parts.reversed().subList(1, parts.size());
        for (int i = 0; i < qualifiers.size(); i++) {
            if (i >= path.size() || !qualifiers.get(i).matches(path.get(i))) {
                throw Errors.name(
                        SqlState.UNKNOWN_COLUMN,
                        syntax.getText() + " is not a column of " + Errors.quote(name)
                                + ": UPDATE sets whole columns of its own table");
            }
        }
        return parts.getLast();
    }

    /** An expression for a column, or empty for the word DEFAULT. */
    static Optional<Expr> given(ExpressionContext value, Scope scope) {
        return Syntax.unwrap(value) instanceof DefaultContext ? Optional.empty() : Optional.of(scope.bind(value));
    }

    /** A new row, with {@code values} at these positions and defaults at the others. */
    List<Expr> newRow(List<Integer> positions, List<Optional<Expr>> values) {
        if (values.size() != positions.size()) {
            throw Errors.invalid("INSERT into " + Errors.quote(name) + " needs values for " + positions.size()
                    + " columns, but has " + values.size());
        }
        var byPosition = new ArrayList<>(Collections.nCopies(columns().size(), Optional.<Expr>empty()));
        for (int i = 0; i < values.size(); i++) {
            byPosition.set(positions.get(i), values.get(i));
        }
        return IntStream.range(0, byPosition.size())
                .mapToObj(position -> valueFor(position, byPosition.get(position)))
                .toList();
    }

    /** What is {@code given}, in the column's type, or else its default. */
    Expr valueFor(int position, Optional<Expr> given) {
        ColumnDefinition column = columns().get(position);
        if (given.isEmpty()) {
            return expressions.defaultOf(column);
        }
        if (column.isGeneratedAlways()) {
            throw new SheafException(
                    SqlState.GENERATED_ALWAYS,
                    "The column " + Errors.quote(column.name()) + " is generated, so it takes no value but DEFAULT");
        }
        Expr value = given.get();
        DataType type = column.field().type();
        if (!value.type().equals(type) && !Casts.exists(value.type(), type)) {
            throw Errors.invalid("Cannot insert a value of type " + value.type() + " into the " + type + " column "
                    + Errors.quote(column.name()));
        }
        return expressions.stored(value, column);
    }
}
