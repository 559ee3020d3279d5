package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.FileLayout;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.ChangeLayout;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CreateIndexContext;
import dev.sheaf.sql.parser.SqlParser.CreateTableContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Binds CREATE TABLE and CREATE INDEX. */
record CreateTableBinder(Environment environment) {
    Statement table(CreateTableContext syntax) {
        Binding binding = environment.binding();
        QualifiedName name = new TableNames(binding).created(syntax.createPrefix(), syntax.newName());
        Statement.OnConflict onConflict = StatementBinder.onConflict(syntax.createPrefix(), syntax.newName());
        var steps = new ArrayList<Statement.Change>();
        if (syntax.columnDefinitions() == null) {
            steps.add(fromQuery(name, syntax, onConflict));
        } else {
            TableDraft draft = TableDraft.of(environment, name, syntax.columnDefinitions());
            Statement.ChangeRows rows = syntax.query() == null
                    ? null
                    : InsertBinder.fill(new ChangeTarget(environment, name, draft.definition()), syntax.query());
            FileLayout layout = new FileLayoutBinder(draft).bind(syntax.fileLayout());
            steps.add(new Statement.CreateTable(
                    name, draft.definition(), layout, syntax.NO() == null ? rows : null, onConflict));
            if (onConflict != Statement.OnConflict.IGNORE || !binding.catalog().contains(name)) {
                steps.addAll(draft.sequences());
            }
        }
        if (onConflict == Statement.OnConflict.REPLACE) {
            binding.catalog()
                    .definition(name)
                    .ifPresent(old -> steps.addAll(new ColumnExpressions(binding, name).dropIdentities(old.columns())));
        }
        return Statement.Steps.of(name, steps);
    }

    private Statement.Change fromQuery(QualifiedName name, CreateTableContext syntax, Statement.OnConflict onConflict) {
        Plan.Root query = new QueryBinder(environment).bind(syntax.query());
        List<String> names =
                Relations.requireDistinct(FromItem.rename(query.names(), Name.textsOf(syntax.nameList()), name.name()));
        List<DataType> types = query.node().columns().stream()
                .map(column -> storable(column.type()))
                .toList();
        var rows = new Plan.Root(Conversions.cast(query.node(), types), names);
        var insert = new Statement.ChangeRows(name, environment.binding().plan(rows), ChangeLayout.VALUES, Set.of());
        TableDefinition definition = TableDefinition.of(rows.fields());
        FileLayout layout =
                new FileLayoutBinder(new TableDraft(environment, name, definition)).bind(syntax.fileLayout());
        return new Statement.CreateTable(name, definition, layout, syntax.NO() == null ? insert : null, onConflict);
    }

    /** A column of bare NULLs, or of empty lists, needs a type that can hold something. */
    static DataType storable(DataType type) {
        List<Field> parts = type.children().stream()
                .map(part -> new Field(part.name(), storable(part.type())))
                .toList();
        return switch (type.kind()) {
            case NULL -> DataType.INTEGER;
            case LIST, STRUCT, MAP -> new DataType(type.kind(), 0, 0, parts);
            default -> type;
        };
    }

    Statement index(CreateIndexContext syntax) {
        QualifiedName table = new TableNames(environment.binding()).resolve(syntax.qualifiedName());
        List<Field> fields =
                new TableBinder(environment).named(table).select(List.of()).fields();
        var index = new TableDefinition.Index(
                TableNames.unqualified(syntax.newName().qualifiedName()),
                new TableDraft(environment, table, TableDefinition.of(fields))
                        .columnNames(syntax.identifier().stream().map(Name::of).toList()),
                syntax.UNIQUE() != null ? TableDefinition.Index.Kind.UNIQUE_INDEX : TableDefinition.Index.Kind.INDEX);
        return new Statement.CreateIndex(table, index, syntax.newName().IF() != null);
    }
}
