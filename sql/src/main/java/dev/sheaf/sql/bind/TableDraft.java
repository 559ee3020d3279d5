package dev.sheaf.sql.bind;

import dev.sheaf.error.SqlState;
import dev.sheaf.exec.limit.ColumnCount;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.ColumnDefinition.Origin;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableDefinition.Check;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CheckContext;
import dev.sheaf.sql.parser.SqlParser.ColumnConstraintContext;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionContext;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionsContext;
import dev.sheaf.sql.parser.SqlParser.ComputedContext;
import dev.sheaf.sql.parser.SqlParser.IdentifierContext;
import dev.sheaf.sql.parser.SqlParser.KeyContext;
import dev.sheaf.sql.parser.SqlParser.SequenceOptionContext;
import dev.sheaf.sql.parser.SqlParser.TableConstraintContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The definition of a table while CREATE TABLE or ALTER TABLE gives it columns and constraints. */
final class TableDraft {
    private static final Map<String, DataType> SERIAL_TYPES =
            Map.of("smallserial", DataType.SMALLINT, "serial", DataType.INTEGER, "bigserial", DataType.BIGINT);

    private final Environment environment;
    private final QualifiedName name;
    private final ColumnExpressions expressions;
    private final List<Statement.Change> sequences = new ArrayList<>();
    private TableDefinition definition;

    TableDraft(Environment environment, QualifiedName name, TableDefinition start) {
        this.environment = environment;
        this.name = name;
        this.expressions = new ColumnExpressions(environment.binding(), name);
        this.definition = start.evaluatesRows()
                ? start
                : start.withTimeZone(SessionZone.current().name());
    }

    static TableDraft of(Environment environment, QualifiedName name, ColumnDefinitionsContext syntax) {
        var draft = new TableDraft(environment, name, TableDefinition.of(List.of()));
        if (syntax.columnDefinition().isEmpty()) {
            throw Errors.invalid("A table needs at least one column");
        }
        draft.addColumns(syntax.columnDefinition());
        syntax.tableConstraint().forEach(draft::add);
        draft.validate();
        return draft;
    }

    /** The columns of something that has no constraints but NOT NULL. */
    static List<ColumnDefinition> plainColumns(Environment environment, ColumnDefinitionsContext syntax, String owner) {
        TableDefinition table = of(environment, new QualifiedName(QualifiedName.MAIN, ""), syntax).definition;
        if (!table.indexes().isEmpty()) {
            throw Errors.unsupported("A PRIMARY KEY or UNIQUE constraint on " + owner);
        }
        if (!table.checks().isEmpty() || table.columns().stream().anyMatch(column -> column.expression() != null)) {
            throw Errors.unsupported("A DEFAULT, a CHECK or a generated column on " + owner);
        }
        return table.columns().stream()
                .map(column -> column.withDeclaredType(null))
                .toList();
    }

    TableDefinition definition() {
        return definition;
    }

    void set(TableDefinition next) {
        definition = next;
    }

    ColumnExpressions expressions() {
        return expressions;
    }

    /** The statements that create the sequences of its new identity columns. */
    List<Statement.Change> sequences() {
        return sequences;
    }

    ColumnDefinition column(Name column) {
        return column.select(definition.columns(), ColumnDefinition::name).stream()
                .findFirst()
                .orElseThrow(() -> Errors.unknown("column", column.text(), definition.columnNames()));
    }

    /** Puts it in place of the column with its id. */
    void replace(ColumnDefinition column) {
        var columns = new ArrayList<>(definition.columns());
        columns.set(definition.positionOf(column.id()), column);
        definition = definition.withColumns(columns);
    }

    /** All get their names before any gets its constraints, which may read the others. */
    void addColumns(List<ColumnDefinitionContext> added) {
        var columns = new ArrayList<>(definition.columns());
        int first = columns.size();
        for (ColumnDefinitionContext column : added) {
            DataType type = column.type() == null
                    ? DataType.NULL
                    : serialType(column).orElseGet(() -> Types.ofColumn(column, environment.binding()));
            int id = definition.lastColumnId() + columns.size() - first + 1;
            columns.add(ColumnDefinition.of(id, new Field(Name.of(column).text(), type))
                    .withDeclaredType(TypeLimits.textOf(column.type())));
        }
        ColumnCount.check(columns.size());
        definition = definition.withColumns(columns);
        Relations.requireDistinct(definition.columnNames());
        for (int i = 0; i < added.size(); i++) {
            constrain(first + i, added.get(i));
        }
    }

    private static Optional<DataType> serialType(ColumnDefinitionContext column) {
        return Optional.ofNullable(column.type())
                .map(type -> SERIAL_TYPES.get(type.getText().toLowerCase(Locale.ROOT)));
    }

    private void constrain(int position, ColumnDefinitionContext syntax) {
        if (serialType(syntax).isPresent()) {
            identify(position, Origin.IDENTITY_BY_DEFAULT, List.of());
        }
        if (syntax.computed() != null) {
            compute(position, syntax.computed());
        }
        for (ColumnConstraintContext constraint : syntax.columnConstraint()) {
            ColumnDefinition column = definition.columns().get(position);
            if (constraint.NOT() != null) {
                replace(column.withNotNull(true));
            } else if (constraint.key() != null) {
                addKey(constraint.identifier(), constraint.key(), List.of(column.name()));
            } else if (constraint.check() != null) {
                addCheck(constraint.identifier(), constraint.check());

            } else if (constraint.IDENTITY() != null) {
                Origin origin = constraint.ALWAYS() != null ? Origin.IDENTITY_ALWAYS : Origin.IDENTITY_BY_DEFAULT;
                identify(position, origin, constraint.sequenceOption());
            } else if (constraint.computed() != null) {
                compute(position, constraint.computed());
            } else if (constraint.expression() != null) {
                fill(position, Origin.GIVEN, expressions.textOf(constraint.expression(), List.of(), Clause.DEFAULT));
            }
        }
    }

    private void fill(int position, Origin origin, String expression) {
        ColumnDefinition column = definition.columns().get(position);
        if (column.expression() != null) {
            throw Errors.invalid("The column " + Errors.quote(column.name())
                    + " can have only one default, identity or generating expression");
        }
        replace(column.withExpression(origin, expression));
    }

    private void compute(int position, ComputedContext syntax) {
        String sql = expressions.textOf(syntax.expression(), definition.columnNames(), Clause.GENERATED);
        fill(position, Origin.COMPUTED, sql);
        ColumnDefinition column = definition.columns().get(position);
        if (column.field().type().equals(DataType.NULL)) {
            DataType type =
                    expressions.bind(sql, row().namespace(), Clause.GENERATED).type();
            replace(column.withField(new Field(column.name(), CreateTableBinder.storable(type))));
        }
    }

    private void identify(int position, Origin origin, List<SequenceOptionContext> options) {
        ColumnDefinition column = definition.columns().get(position);
        QualifiedName sequences = name.in(QualifiedName.Space.SEQUENCE);
        QualifiedName sequence = sequences.sibling(unused(
                name.name() + "_" + column.name() + "_seq",
                candidate -> environment.binding().catalog().contains(sequences.sibling(candidate))));
        this.sequences.add(new Statement.CreateSequence(
                sequence,
                new SequenceBinder(environment)
                        .definition(options, column.field().type()),
                Statement.OnConflict.FAIL));
        replace(column.withNotNull(true));
        fill(
                position,
                origin,
                "nextval('" + ColumnExpressions.quoted(sequence.name()).replace("'", "''") + "')");
    }

    void add(TableConstraintContext constraint) {
        if (constraint.key() == null) {
            addCheck(constraint.identifier(), constraint.check());
        } else {
            addKey(constraint.identifier(), constraint.key(), columnNames(Name.listOf(constraint.nameList())));
        }
    }

    /** The columns that {@code names} stand for, each once. */
    List<String> columnNames(List<Name> names) {
        return names.stream().map(each -> column(each).name()).distinct().toList();
    }

    private void addKey(@Nullable IdentifierContext written, KeyContext syntax, List<String> key) {
        boolean isPrimary = syntax.PRIMARY() != null;
        if (isPrimary) {
            if (definition.indexes().stream().anyMatch(Index::primary)) {
                throw Errors.invalid("A table can have only one PRIMARY KEY");
            }
            key.forEach(column -> replace(column(new Name(column, true)).withNotNull(true)));
        }
        var index = new Index(
                constraintName(written, isPrimary ? "pkey" : String.join("_", key) + "_key"),
                key,
                isPrimary ? Index.Kind.PRIMARY_KEY : Index.Kind.UNIQUE_KEY);
        definition = definition.withIndexes(
                Stream.concat(definition.indexes().stream(), Stream.of(index)).toList());
    }

    private void addCheck(@Nullable IdentifierContext written, CheckContext syntax) {
        String condition = expressions.textOf(syntax.expression(), definition.columnNames(), Clause.CHECK);
        List<String> read = ColumnExpressions.columnsIn(condition, definition.columnNames());
        var check =
                new Check(constraintName(written, read.size() == 1 ? read.getFirst() + "_check" : "check"), condition);
        definition = definition.withChecks(
                Stream.concat(definition.checks().stream(), Stream.of(check)).toList());
    }

    /** One that has no name gets one in PostgreSQL's style. */
    private String constraintName(@Nullable IdentifierContext written, String suffix) {
        Predicate<String> isTaken = candidate -> constraintNames().stream().anyMatch(candidate::equalsIgnoreCase);
        if (written == null) {
            return unused(name.name() + "_" + suffix, isTaken);
        }
        Name given = Name.of(written);
        if (isTaken.test(given.text())) {
            throw Errors.name(
                    SqlState.DUPLICATE_OBJECT, "Table " + Errors.quote(name) + " already has a constraint " + given);
        }
        return given.text();
    }

    List<String> constraintNames() {
        return Stream.concat(
                        definition.indexes().stream().filter(Index::isKey).map(Index::name),
                        definition.checks().stream().map(Check::name))
                .toList();
    }

    private static String unused(String wanted, Predicate<String> isTaken) {
        String candidate = wanted;
        for (int number = 1; isTaken.test(candidate); number++) {
            candidate = wanted + number;
        }
        return candidate;
    }

    /** Binds every expression once, so that a mistake fails this statement and not a later one. */
    void validate() {
        FromItem row = row();
        List<String> names = definition.columnNames();
        for (ColumnDefinition column : definition.columns()) {
            if (column.origin() == Origin.GIVEN) {
                expressions.defaultOf(column);
            } else if (column.origin() == Origin.COMPUTED) {
                String sql = Objects.requireNonNull(column.expression());
                if (Exprs.isVolatile(expressions.bind(sql, row.namespace(), Clause.GENERATED))
                        || expressions.readsSession(sql, names)) {
                    throw Errors.invalid(
                            "The generated column " + Errors.quote(column.name()) + " must depend on its row alone");
                }
                for (String input :
                        ColumnExpressions.columnsIn(sql, names.subList(names.indexOf(column.name()), names.size()))) {
                    if (column(new Name(input, true)).origin() == Origin.COMPUTED) {
                        throw Errors.invalid("The generated column " + Errors.quote(column.name()) + " cannot read "
                                + Errors.quote(input) + ", which is generated and does not come before it");
                    }
                }
            }
        }
        expressions.compute(definition, row);
        expressions.violations(definition, row.namespace());
    }

    /** Its columns, without rows. */
    private FromItem row() {
        List<Column> columns = definition.fields().stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList();
        return FromItem.of("", new Plan.Root(new PlanNode.Values(columns, List.of()), definition.columnNames()));
    }
}
