package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.catalog.ColumnConstraint;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.ColumnDefinition.Origin;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.catalog.TableDefinition.Check;
import dev.sheaf.logical.catalog.TableDefinition.Index;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AddColumnContext;
import dev.sheaf.sql.parser.SqlParser.AddConstraintContext;
import dev.sheaf.sql.parser.SqlParser.AlterColumnContext;
import dev.sheaf.sql.parser.SqlParser.AlterContext;
import dev.sheaf.sql.parser.SqlParser.AlterationContext;
import dev.sheaf.sql.parser.SqlParser.ColumnDefinitionContext;
import dev.sheaf.sql.parser.SqlParser.CommentContext;
import dev.sheaf.sql.parser.SqlParser.DropColumnContext;
import dev.sheaf.sql.parser.SqlParser.DropConstraintContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.RenameColumnContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/**
 * Binds ALTER TABLE and COMMENT ON. Each alteration changes a draft of the definition, and the query that gives the table's
 * rows under it. That query runs only if the rows must be checked or written anew.
 */
final class AlterBinder {
    private final Environment environment;
    private final QualifiedName name;
    private final TableDraft draft;
    private final Map<Integer, Scalar> added = new HashMap<>();
    private final List<Statement.Change> laterSteps = new ArrayList<>();

    /** By the id of the table's column. */
    private final Map<Integer, Column> values = new HashMap<>();

    private PlanNode rows;
    private boolean checksRows;
    private boolean rewritesRows;

    AlterBinder(Environment environment, QualifiedName name) {
        Relation relation = new TableBinder(environment).relation(name);
        Optional<TableDefinition> definition = environment.binding().catalog().definition(name);
        if (definition.isEmpty() || !(relation instanceof Relation.Stored(Table table))) {
            throw Errors.unsupported("Altering " + Errors.quote(name) + ", whose rows are not the database's own,");
        }
        this.environment = environment;
        this.name = name;
        this.draft = new TableDraft(environment, name, definition.get());
        this.rows = TableBinder.scan(name.name(), table).node();
        for (ColumnDefinition column : definition.get().columns()) {
            values.put(column.id(), rows.columns().get(values.size()));
        }
    }

    static Statement bind(Environment environment, AlterContext syntax) {
        QualifiedName name = new TableNames(environment.binding()).resolve(syntax.qualifiedName());
        if (syntax.IF() != null && !environment.binding().catalog().contains(name)) {
            return Statement.Steps.of(name, List.of());
        }
        if (syntax.identifier() == null
                && syntax.VIEW() == null
                && environment.binding().catalog().streamDefinition(name).isPresent()) {
            return new StandingBinder(environment).addColumns(name, syntax.alteration());
        }
        if (syntax.identifier() != null) {
            return new Statement.Rename(
                    name, syntax.VIEW() != null, Name.of(syntax.identifier()).text());
        }
        if (syntax.VIEW() != null) {
            throw Errors.unsupported("Any ALTER VIEW but RENAME TO");
        }
        var binder = new AlterBinder(environment, name);
        syntax.alteration().forEach(binder::alter);
        binder.draft.validate();
        return binder.statement();
    }

    static Statement comment(Environment environment, CommentContext syntax) {
        String text = syntax.STRING() == null ? null : Syntax.string(syntax.STRING());
        var names = new TableNames(environment.binding());
        if (syntax.VIEW() != null) {
            return new Statement.CommentOnView(names.resolve(syntax.qualifiedName()), text);
        }
        if (syntax.TABLE() != null) {
            var binder = new AlterBinder(environment, names.resolve(syntax.qualifiedName()));
            binder.draft.set(binder.draft.definition().withComment(text));
            return binder.statement();
        }
        List<Name> parts = Name.partsOf(syntax.qualifiedName());
        if (parts.size() == 1) {
            throw Errors.invalid("COMMENT ON COLUMN needs the table too, as in orders."
                    + parts.getFirst().text());
        }
        var binder = new AlterBinder(environment, names.resolve(parts.subList(0, parts.size() - 1)));
        binder.draft.replace(binder.draft.column(parts.getLast()).withComment(text));
        return binder.statement();
    }

    /** The statement that takes away the defaults of these columns. */
    Statement.Change dropDefaults(List<ColumnDefinition> columns) {
        columns.forEach(column -> draft.replace(column.withExpression(Origin.GIVEN, null)));
        return statement();
    }

    private Statement.Change statement() {
        TableDefinition definition = draft.definition();
        List<Expr.ColumnRef> row = currentRow().stream().map(Column::ref).toList();
        // Only the rows' values can fail a statement that merely renames or comments, so nothing else is bound for it.
        TableDefinition enforced = checksRows || rewritesRows ? definition : TableDefinition.of(definition.fields());
        Statement.ChangeRows insert = new ChangePlan(
                        new ChangeTarget(environment, name, enforced), rows, List.of(RowAction.insert(Exprs.TRUE, row)))
                .bind(null);
        laterSteps.addFirst(
                new Statement.AlterTable(name, definition, Map.copyOf(added), insert, checksRows, rewritesRows));
        return Statement.Steps.of(name, laterSteps);
    }

    private List<Column> currentRow() {
        return draft.definition().columns().stream().map(this::valueOf).toList();
    }

    private Column valueOf(ColumnDefinition column) {
        return Objects.requireNonNull(values.get(column.id()));
    }

    private void setValue(ColumnDefinition column, Expr value) {
        Projection projection = Projection.keeping(rows.columns());
        values.put(column.id(), projection.add(column.name(), value));
        rows = projection.over(rows);
    }

    private boolean hasColumn(ParserRuleContext column) {
        return draft.definition().columnNames().stream().anyMatch(Name.of(column)::matches);
    }

    private void alter(AlterationContext syntax) {
        switch (syntax) {
            case AddColumnContext add -> {
                if (add.IF() == null || !hasColumn(add.columnDefinition())) {
                    addColumn(add.columnDefinition());
                }
            }
            case DropColumnContext drop -> {
                if (drop.IF() == null || hasColumn(drop.identifier())) {
                    dropColumn(draft.column(Name.of(drop.identifier())), drop.CASCADE() != null);
                }
            }
            case RenameColumnContext rename ->
                renameColumn(
                        draft.column(Name.of(rename.identifier(0))),
                        Name.of(rename.identifier(1)).text());
            case AlterColumnContext alter -> alterColumn(draft.column(Name.of(alter.identifier())), alter);
            case AddConstraintContext add -> {
                draft.add(add.tableConstraint());
                checksRows = true;
            }
            case DropConstraintContext drop -> dropConstraint(Name.of(drop.identifier()), drop.IF() != null);
            default -> throw new IllegalStateException("Not an alteration: " + syntax.getText());
        }
    }

    private void addColumn(ColumnDefinitionContext syntax) {
        draft.addColumns(List.of(syntax));
        ColumnDefinition column = draft.definition().columns().getLast();
        if (column.isIdentity()) {
            throw Errors.unsupported("Adding an identity column to a table that exists");
        }
        Expr value = draft.expressions().defaultOf(column);
        setValue(column, value);
        if (column.origin() == Origin.GIVEN && Conversions.isConstant(value)) {
            added.put(column.id(), Conversions.evaluate(value));
        } else {
            rewritesRows = true;
        }
        checksRows |= syntax.columnConstraint().stream().anyMatch(constraint -> constraint.DEFAULT() == null);
    }

    /** As in PostgreSQL, the keys, indexes and checks that name it go with it. */
    private void dropColumn(ColumnDefinition column, boolean cascade) {
        for (ColumnDefinition reader : draft.definition().columns()) {
            if (isComputedFrom(reader, column) && draft.definition().positionOf(reader.id()) >= 0) {
                if (!cascade) {
                    throw new SheafException(
                            SqlState.DEPENDENT_OBJECTS,
                            "The generated column " + Errors.quote(reader.name()) + " depends on "
                                    + Errors.quote(column.name()) + ". Drop that first, or add CASCADE");
                }
                dropColumn(reader, true);
            }
        }
        TableDefinition table = draft.definition();
        if (table.columns().size() == 1) {
            throw Errors.invalid("Cannot drop " + Errors.quote(column.name()) + ", which is the table's only column");
        }
        draft.set(table.withColumns(table.columns().stream()
                        .filter(each -> each.id() != column.id())
                        .toList())
                .withIndexes(table.indexes().stream()
                        .filter(index -> !index.columns().contains(column.name()))
                        .toList())
                .withChecks(table.checks().stream()
                        .filter(check -> !reads(check.condition(), column))
                        .toList()));
        added.remove(column.id());
        laterSteps.addAll(draft.expressions().dropIdentities(List.of(column)));
    }

    private static boolean isComputedFrom(ColumnDefinition reader, ColumnDefinition column) {
        return reader.origin() == Origin.COMPUTED && reads(Objects.requireNonNull(reader.expression()), column);
    }

    private static boolean reads(String sql, ColumnDefinition column) {
        return !ColumnExpressions.columnsIn(sql, List.of(column.name())).isEmpty();
    }

    private void renameColumn(ColumnDefinition column, String newName) {
        UnaryOperator<String> inSql = sql -> ColumnExpressions.renaming(sql, column.name(), newName);
        UnaryOperator<String> inList = each -> each.equals(column.name()) ? newName : each;
        draft.replace(column.withField(new Field(newName, column.field().type())));
        TableDefinition table = draft.definition();
        Relations.requireDistinct(table.columnNames());
        draft.set(table.withColumns(table.columns().stream()
                        .map(each -> isComputedFrom(each, column)
                                ? each.withExpression(
                                        each.origin(), inSql.apply(Objects.requireNonNull(each.expression())))
                                : each)
                        .toList())
                .withIndexes(table.indexes().stream()
                        .map(index -> new Index(
                                index.name(),
                                index.columns().stream().map(inList).toList(),
                                index.kind()))
                        .toList())
                .withChecks(table.checks().stream()
                        .map(check -> new Check(check.name(), inSql.apply(check.condition())))
                        .toList()));
    }

    private void alterColumn(ColumnDefinition column, AlterColumnContext syntax) {
        if (syntax.type() != null) {
            retype(column, syntax.type(), syntax.expression());
        } else if (syntax.DEFAULT() != null) {
            if (column.origin() != Origin.GIVEN) {
                throw Errors.invalid(
                        "The column " + Errors.quote(column.name()) + " is generated, so it has no default to change");
            }
            String sql = syntax.expression() == null
                    ? null
                    : draft.expressions().textOf(syntax.expression(), List.of(), Clause.DEFAULT);
            draft.replace(column.withExpression(Origin.GIVEN, sql));
        } else if (syntax.SET() != null) {
            checksRows |= !column.notNull();
            draft.replace(column.withNotNull(true));
        } else if (draft.definition().constraints(column.name()).contains(ColumnConstraint.PRIMARY_KEY)) {
            throw Errors.invalid(
                    "The column " + Errors.quote(column.name()) + " is in the PRIMARY KEY, so it stays NOT NULL");
        } else {
            draft.replace(column.withNotNull(false));
        }
    }

    private void retype(ColumnDefinition column, TypeContext type, @Nullable ExpressionContext using) {
        TableDefinition table = draft.definition();
        if (using != null && column.origin() == Origin.COMPUTED) {
            throw Errors.invalid("The column " + Errors.quote(column.name()) + " is generated, so it takes no USING");
        }
        Scope scope = Scope.of(environment, Namespace.of(name.name(), table.columnNames(), currentRow()), Clause.USING);
        Expr value = using == null ? valueOf(column).ref() : scope.bind(using);
        if (Subqueries.occurIn(value)) {
            throw Errors.invalid("A subquery is not allowed in " + scope.clause());
        }
        ColumnDefinition retyped = column.withField(new Field(column.name(), Types.of(type, environment.binding())))
                .withDeclaredType(TypeLimits.textOf(type));
        setValue(column, draft.expressions().stored(value, retyped));
        draft.replace(retyped);
        checksRows = true;
        rewritesRows |= using != null
                || retyped.declaredType() != null
                || added.containsKey(column.id())
                || table.columns().stream().anyMatch(each -> each.origin() == Origin.COMPUTED);
    }

    private void dropConstraint(Name constraint, boolean ifExists) {
        if (!ifExists && draft.constraintNames().stream().noneMatch(constraint::matches)) {
            throw Errors.unknown("constraint", constraint.text(), draft.constraintNames());
        }
        TableDefinition table = draft.definition();
        draft.set(table.withIndexes(table.indexes().stream()
                        .filter(index -> !index.isKey() || !constraint.matches(index.name()))
                        .toList())
                .withChecks(table.checks().stream()
                        .filter(check -> !constraint.matches(check.name()))
                        .toList()));
    }
}
