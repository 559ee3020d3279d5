package dev.sheaf.sql.bind;

import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.RowScope;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanRunner;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.AlterContext;
import dev.sheaf.sql.parser.SqlParser.AlterStreamContext;
import dev.sheaf.sql.parser.SqlParser.AnalyzeContext;
import dev.sheaf.sql.parser.SqlParser.BeginTransactionContext;
import dev.sheaf.sql.parser.SqlParser.CallStatementContext;
import dev.sheaf.sql.parser.SqlParser.CatalogStatementContext;
import dev.sheaf.sql.parser.SqlParser.ChangeStatementContext;
import dev.sheaf.sql.parser.SqlParser.CheckpointContext;
import dev.sheaf.sql.parser.SqlParser.CommentContext;
import dev.sheaf.sql.parser.SqlParser.CommitContext;
import dev.sheaf.sql.parser.SqlParser.CopyContext;
import dev.sheaf.sql.parser.SqlParser.CreateExternalTableContext;
import dev.sheaf.sql.parser.SqlParser.CreateIndexContext;
import dev.sheaf.sql.parser.SqlParser.CreateMacroContext;
import dev.sheaf.sql.parser.SqlParser.CreatePrefixContext;
import dev.sheaf.sql.parser.SqlParser.CreateRecurringQueryContext;
import dev.sheaf.sql.parser.SqlParser.CreateSchemaContext;
import dev.sheaf.sql.parser.SqlParser.CreateSecretContext;
import dev.sheaf.sql.parser.SqlParser.CreateSequenceContext;
import dev.sheaf.sql.parser.SqlParser.CreateStreamContext;
import dev.sheaf.sql.parser.SqlParser.CreateSummaryContext;
import dev.sheaf.sql.parser.SqlParser.CreateTableContext;
import dev.sheaf.sql.parser.SqlParser.CreateTypeContext;
import dev.sheaf.sql.parser.SqlParser.CreateViewContext;
import dev.sheaf.sql.parser.SqlParser.DeallocateContext;
import dev.sheaf.sql.parser.SqlParser.DropContext;
import dev.sheaf.sql.parser.SqlParser.DropIndexContext;
import dev.sheaf.sql.parser.SqlParser.DropMacroContext;
import dev.sheaf.sql.parser.SqlParser.DropRecurringQueryContext;
import dev.sheaf.sql.parser.SqlParser.DropSchemaContext;
import dev.sheaf.sql.parser.SqlParser.DropSecretContext;
import dev.sheaf.sql.parser.SqlParser.DropTypeContext;
import dev.sheaf.sql.parser.SqlParser.ExecuteContext;
import dev.sheaf.sql.parser.SqlParser.ExplainChangeContext;
import dev.sheaf.sql.parser.SqlParser.ExplainContext;
import dev.sheaf.sql.parser.SqlParser.ExplainWorkloadContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import dev.sheaf.sql.parser.SqlParser.ListingStatementContext;
import dev.sheaf.sql.parser.SqlParser.NamedArgumentContext;
import dev.sheaf.sql.parser.SqlParser.NewNameContext;
import dev.sheaf.sql.parser.SqlParser.PragmaContext;
import dev.sheaf.sql.parser.SqlParser.PrepareContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryStatementContext;
import dev.sheaf.sql.parser.SqlParser.ResetContext;
import dev.sheaf.sql.parser.SqlParser.ResetVariableContext;
import dev.sheaf.sql.parser.SqlParser.RollbackContext;
import dev.sheaf.sql.parser.SqlParser.SetContext;
import dev.sheaf.sql.parser.SqlParser.SetTimeZoneContext;
import dev.sheaf.sql.parser.SqlParser.SetVariableContext;
import dev.sheaf.sql.parser.SqlParser.StatementContext;
import dev.sheaf.sql.parser.SqlParser.TableSourceContext;
import dev.sheaf.sql.parser.SqlParser.TruncateContext;
import dev.sheaf.sql.parser.SqlParser.UseContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.antlr.v4.runtime.Token;

/** Binds one statement. */
public final class StatementBinder {
    private final Binding binding;
    private final Environment environment;
    private final TableNames names;

    public StatementBinder(
            Catalog catalog,
            BiFunction<String, Relation.Built, Plan> builtViews,
            PlanRunner runner,
            FunctionRegistry functions,
            Moment moment,
            Map<Token, Scalar> parameters) {
        this.binding = new Binding(catalog, builtViews, runner, functions, moment, parameters);
        this.environment = Environment.topLevel(binding);
        this.names = new TableNames(binding);
    }

    public Statement bind(StatementContext syntax) {
        return switch (syntax) {
            case QueryStatementContext query -> new Statement.Query(binding.plan(query(query.query())));
            case ExplainContext explain ->
                new Statement.Explain(binding.plan(query(explain.query())), explain.ANALYZE() != null);
            case CreateTableContext create -> new CreateTableBinder(environment).table(create);
            case AlterContext alter -> AlterBinder.bind(environment, alter);
            case CommentContext comment -> AlterBinder.comment(environment, comment);
            case CreateSequenceContext create -> new SequenceBinder(environment).create(create);
            case CreateExternalTableContext create -> new ExternalBinder(environment).bind(create);
            case CreateViewContext create -> createView(create);
            case DropContext drop -> new DropBinder(environment).bind(drop);
            case CreateSchemaContext create ->
                new Statement.CreateSchema(
                        names.schema(create.newName().qualifiedName()),
                        create.newName().IF() == null ? Statement.OnConflict.FAIL : Statement.OnConflict.IGNORE);
            case DropSchemaContext drop ->
                new Statement.Drop(
                        names.schema(drop.qualifiedName()),
                        Statement.Kind.SCHEMA,
                        drop.IF() != null,
                        drop.CASCADE() != null);
            case CreateStreamContext create -> new StandingBinder(environment).stream(create);
            case AlterStreamContext alter -> new StandingBinder(environment).alter(alter);
            case CreateSummaryContext create -> new StandingBinder(environment).summary(create);
            case CreateRecurringQueryContext create -> new StandingBinder(environment).recurringQuery(create);
            case DropRecurringQueryContext drop ->
                new Statement.DropRecurringQuery(TableNames.unqualified(drop.qualifiedName()), drop.IF() != null);
            case ExplainWorkloadContext explain -> new Statement.ExplainWorkload(explain.ANALYZE() != null);
            case CreateIndexContext create -> new CreateTableBinder(environment).index(create);
            case DropIndexContext drop ->
                new Statement.DropIndex(
                        names.writtenSchema(drop.qualifiedName()),
                        TableNames.unqualified(drop.qualifiedName()),
                        drop.IF() != null);
            case ChangeStatementContext change -> new ChangeBinder(environment).statement(change.change());
            case ExplainChangeContext explain -> new ChangeBinder(environment).explain(explain);
            case TruncateContext truncate -> new ChangeBinder(environment).truncate(truncate.qualifiedName());
            case CopyContext copy -> new CopyBinder(environment).bind(copy);
            case SetContext set -> SettingBinder.set(set);
            case SetTimeZoneContext set -> SettingBinder.set(set);
            case ResetContext reset -> SettingBinder.reset(reset);
            case UseContext use -> new CatalogBinder(environment).use(use);
            case CatalogStatementContext statement -> new CatalogBinder(environment).bind(statement.catalogCommand());
            case BeginTransactionContext begin -> begin(begin);
            case CommitContext _ -> new Statement.Commit();
            case RollbackContext _ -> new Statement.Rollback();
            case ListingStatementContext listing ->
                new Statement.Query(binding.plan(new ListingBinder(environment).bind(listing.listing())));
            case PrepareContext prepare ->
                new Statement.Prepare(
                        Name.of(prepare.identifier()).text(),
                        prepare.type().stream()
                                .map(type -> Types.of(type, binding))
                                .toList(),
                        Syntax.source(prepare.preparable()));
            case CreateSecretContext create -> new SecretBinder(environment).create(create);
            case DropSecretContext drop -> SecretBinder.drop(drop);
            case ExecuteContext execute -> execute(execute);
            case DeallocateContext deallocate ->
                new Statement.Deallocate(Name.of(deallocate.identifier()).text());
            case CreateMacroContext create -> new DefinitionBinder(environment).createMacro(create);
            case DropMacroContext drop -> new DefinitionBinder(environment).dropMacro(drop);
            case CreateTypeContext create -> new DefinitionBinder(environment).createType(create);
            case DropTypeContext drop -> new DefinitionBinder(environment).dropType(drop);
            case SetVariableContext set -> new DefinitionBinder(environment).setVariable(set);
            case ResetVariableContext reset ->
                new Statement.SetVariable(Name.of(reset.label()).text(), null);
            // A commit is durable when it returns, so nothing is left to write.
            case CheckpointContext _ -> new Statement.Hint();
            case AnalyzeContext analyze -> new Pragmas(environment).bind(analyze);
            case PragmaContext pragma -> new Pragmas(environment).bind(pragma);
            case CallStatementContext call -> new Statement.Query(binding.plan(call(call.tableSource())));
            default -> throw new IllegalStateException("Not a statement: " + syntax.getText());
        };
    }

    /** Empty unless it is a plain {@code INSERT ... VALUES}. */
    public Optional<InsertedValues> values(StatementContext syntax) {
        return syntax instanceof ChangeStatementContext statement
                ? InsertBinder.plainValues(environment, statement.change())
                : Optional.empty();
    }

    /** Binds an expression over the row of a plan builder's operator. */
    public Expr bind(ExpressionContext syntax, RowScope row) {
        return LoneExpressionBinder.bind(syntax, row, environment);
    }

    /** All of a table or a view. */
    public Plan table(QualifiedName name) {
        return binding.plan(new TableBinder(environment).named(name).select(List.of()));
    }

    private Plan.Root query(QueryContext syntax) {
        return new QueryBinder(environment).bind(syntax);
    }

    private Plan.Root call(TableSourceContext syntax) {
        if (!(syntax instanceof FunctionTableContext function)) {
            throw Errors.invalid("CALL takes a table function and its arguments");
        }
        return new TableBinder(environment).function(function).select(List.of());
    }

    private Statement execute(ExecuteContext syntax) {

        Scope scope = Scope.of(environment, Namespace.EMPTY, Clause.EXECUTE);
        List<Scalar> values = syntax.expressions() == null
                ? List.of()
                : syntax.expressions().expression().stream()
                        .map(scope::evaluate)
                        .toList();
        var named = new TreeMap<String, Scalar>(String.CASE_INSENSITIVE_ORDER);
        for (NamedArgumentContext argument : syntax.namedArgument()) {
            if (named.put(Name.of(argument).text(), scope.evaluate(argument.expression())) != null) {
                throw Errors.invalid("The parameter " + Name.of(argument) + " is given twice");
            }
        }
        return new Statement.Execute(Name.of(syntax.identifier()).text(), values, named);
    }

    /** The view is bound once under its own name, which finds its mistakes and any cycle that it would close. */
    private Statement createView(CreateViewContext syntax) {
        QualifiedName name = names.created(syntax.createPrefix(), syntax.newName());
        if (!Syntax.parameters(syntax).isEmpty()) {
            throw Errors.invalid("A view cannot have parameters");
        }
        List<String> searchPath = names.searchPathOf(name);
        var view = new Relation.View(Syntax.source(syntax.query()), Name.textsOf(syntax.nameList()), searchPath);
        Relations.requireDistinct(
                new TableBinder(environment).expand(name, view).names());
        return new Statement.CreateView(name, view, onConflict(syntax.createPrefix(), syntax.newName()));
    }

    static Statement.OnConflict onConflict(CreatePrefixContext prefix, NewNameContext name) {
        if (prefix.REPLACE() == null) {
            return name.IF() == null ? Statement.OnConflict.FAIL : Statement.OnConflict.IGNORE;
        }
        if (name.IF() != null) {
            throw Errors.invalid("OR REPLACE and IF NOT EXISTS exclude each other");
        }
        return Statement.OnConflict.REPLACE;
    }

    /** A snapshot gives all that the weaker levels promise. */
    private static Statement begin(BeginTransactionContext syntax) {
        if (syntax.transactionMode().stream().anyMatch(mode -> mode.SERIALIZABLE() != null)) {
            throw Errors.unsupported("The isolation level SERIALIZABLE");
        }
        return new Statement.Begin(syntax.transactionMode().stream().anyMatch(mode -> mode.ONLY() != null));
    }
}
