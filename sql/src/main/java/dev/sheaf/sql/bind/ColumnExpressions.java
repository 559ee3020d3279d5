package dev.sheaf.sql.bind;

import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.TableDefinition;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ColumnNameContext;
import dev.sheaf.sql.parser.SqlParser.ComprehensionContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.IdentifierContext;
import dev.sheaf.sql.parser.SqlParser.LambdaContext;
import dev.sheaf.sql.parser.SqlParser.ListValueContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.TextLiteralContext;
import dev.sheaf.sql.parser.SqlParser.TypeContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/**
 * The defaults, checks and computed columns of one table. Its definition holds them as SQL, which is bound anew by each
 * statement. Their names are sought in the table's schema and then in {@code main}, whoever writes.
 */
record ColumnExpressions(Binding binding, QualifiedName table) {
    private static final Map<String, ExpressionContext> PARSED = Collections.synchronizedMap(new WeakHashMap<>());
    private static final Map<String, TypeContext> PARSED_TYPES = Collections.synchronizedMap(new WeakHashMap<>());

    private static ExpressionContext parse(String sql) {
        ExpressionContext syntax = PARSED.computeIfAbsent(sql, Parsing::expression);
        Syntax.requireStack(syntax);
        return syntax;
    }

    private List<String> searchPath() {
        return Stream.of(table.schema(), QualifiedName.schemaIn(table.catalog(), QualifiedName.MAIN))
                .distinct()
                .toList();
    }

    /** What a row gets that brings no value. It is NULL for a computed column, until {@link #compute} fills that in. */
    Expr defaultOf(ColumnDefinition column) {
        String sql = column.defaultValue();
        return sql == null
                ? Exprs.nullOf(column.field().type())
                : stored(bind(sql, Namespace.EMPTY, Clause.DEFAULT), column);
    }

    /** The value as the column holds it. */
    Expr stored(Expr value, ColumnDefinition column) {
        Expr converted = Conversions.cast(value, column.field().type());
        String declared = column.declaredType();
        return declared == null
                ? converted
                : new TypeLimits(binding.calls(), false)
                        .apply(converted, PARSED_TYPES.computeIfAbsent(declared, Parsing::type));
    }

    private static <T> T inZoneOf(TableDefinition definition, Supplier<T> work) {
        return SessionZone.within(ZoneNames.named(definition.timeZone()), work);
    }

    /** Works out the computed columns of {@code row}, whose namespace has the table's. Each can read those before it. */
    FromItem compute(TableDefinition definition, FromItem row) {
        PlanNode node = row.node();
        var values = new ArrayList<>(row.namespace().plainColumns());
        for (int i = 0; i < values.size(); i++) {
            ColumnDefinition column = definition.columns().get(i);
            if (column.origin() == ColumnDefinition.Origin.COMPUTED) {
                Namespace namespace = Namespace.of("", definition.columnNames(), values);
                String sql = Objects.requireNonNull(column.expression());
                Expr value = inZoneOf(definition, () -> stored(bind(sql, namespace, Clause.GENERATED), column));
                Projection projection = Projection.keeping(node.columns());
                values.set(i, projection.add(column.name(), value));
                node = projection.over(node);
            }
        }
        return new FromItem(node, Namespace.of("", definition.columnNames(), values));
    }

    /** For each check, when a {@code row} fails it, and what to say then. */
    List<Choices.Branch> violations(TableDefinition definition, Namespace row) {
        return definition.checks().stream()
                .map(check -> new Choices.Branch(
                        Exprs.not(Conversions.condition(
                                inZoneOf(definition, () -> bind(check.condition(), row, Clause.CHECK)),
                                "The argument of CHECK")),
                        Literals.text("A row of " + table + " violates the CHECK constraint "
                                + Errors.quote(check.name()) + " (" + check.condition() + ")")))
                .toList();
    }

    Expr bind(String sql, Namespace row, Clause clause) {
        binding.expansions().add(new Binding.Expansion(table, searchPath(), List.of()));
        Expr value = Scope.of(Environment.topLevel(binding), row, clause).bind(parse(sql));
        binding.expansions().removeLast();
        if (Subqueries.occurIn(value)) {
            throw Errors.invalid("A subquery is not allowed in " + clause);
        }
        return value;
    }

    /** The text to keep of an expression. It names columns without their table, whose name may change. */
    String textOf(ExpressionContext syntax, List<String> columns, Clause clause) {
        if (!Syntax.parameters(syntax).isEmpty()) {
            throw Errors.invalid("A parameter is not allowed in " + clause);
        }
        if (!Syntax.all(syntax, QueryContext.class).isEmpty()) {
            throw Errors.invalid("A subquery is not allowed in " + clause);
        }
        String sql = Syntax.source(syntax);
        var text = new StringBuilder(sql);
        for (QualifiedNameContext name : names(sql).reversed()) {
            if (!name.label().isEmpty()
                    && Name.of(name).matches(table.name())
                    && columns.stream().anyMatch(Name.of(name.label(0))::matches)) {
                replace(
                        text,
                        sql,
                        name,
                        name.label(0).stop,
                        Name.of(name.label(0)).text());
            }
        }
        return text.toString();
    }

    /** Those of {@code columns} that it names, in the order of the table. */
    static List<String> columnsIn(String sql, List<String> columns) {
        List<Name> named = names(sql).stream().map(Name::of).toList();
        return columns.stream()
                .filter(column -> named.stream().anyMatch(name -> name.matches(column)))
                .toList();
    }

    static String renaming(String sql, String column, String newName) {
        var text = new StringBuilder(sql);
        for (QualifiedNameContext name : names(sql).reversed()) {
            if (Name.of(name).matches(column)) {
                replace(text, sql, name, name.start, newName);
            }
        }
        return text.toString();
    }

    /** Puts {@code name} in place of a path up to its token {@code last}. */
    private static void replace(StringBuilder text, String sql, QualifiedNameContext path, Token last, String name) {
        if (isParameter(name, path)) {
            throw Errors.invalid("In " + sql + ", a lambda's parameter would hide the column " + Errors.quote(name));
        }
        // The parser counts code points.
        text.replace(
                sql.offsetByCodePoints(0, path.start.getStartIndex()),
                sql.offsetByCodePoints(0, last.getStopIndex() + 1),
                quoted(name));
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The paths that may start with a column. */
    private static List<QualifiedNameContext> names(String sql) {
        return Syntax.all(parse(sql), ColumnNameContext.class).stream()
                .map(ColumnNameContext::qualifiedName)
                .filter(path -> !isParameter(Name.of(path).text(), path))
                .toList();
    }

    /** Whether, at {@code place}, the name is that of a lambda's or a list comprehension's parameter. */
    private static boolean isParameter(String name, ParserRuleContext place) {
        return Stream.iterate(place, Objects::nonNull, ParserRuleContext::getParent)
                .flatMap(node -> parametersOver(node).stream())
                .anyMatch(parameter -> Name.of(parameter).matches(name));
    }

    /** Those that a node's parent declares for it. */
    private static List<IdentifierContext> parametersOver(ParserRuleContext node) {
        return switch (node.getParent()) {
            case LambdaContext lambda -> lambda.identifier();
            case ComprehensionContext loop when node.equals(loop.condition) -> loop.identifier();
            case ListValueContext list
            when list.comprehension() != null && node instanceof ExpressionContext ->
                list.comprehension().identifier();
            case null, default -> List.of();
        };
    }

    /** Whether it reads the clock or the session, which binding turns into a literal. */
    boolean readsSession(String sql, List<String> columns) {
        Stream<Name> bare = names(sql).stream()
                .map(Name::of)
                .filter(name -> columns.stream().noneMatch(name::matches));
        Stream<Name> called = Syntax.all(parse(sql), CallContext.class).stream().map(Name::of);
        return Stream.concat(bare, called)
                .anyMatch(name -> SessionValues.call(name.lowerCase(), binding) != null
                        || name.matches("getvariable")
                        || name.matches("current_setting"));
    }

    static boolean drawsOnSequence(ColumnDefinition column) {
        return sequenceCalls(column).findAny().isPresent();
    }

    /** The sequences that a column's default names outright. */
    List<QualifiedName> sequencesOf(ColumnDefinition column) {
        binding.expansions().add(new Binding.Expansion(table, searchPath(), List.of()));
        List<QualifiedName> sequences = sequenceCalls(column)
                .flatMap(call -> Syntax.all(call, TextLiteralContext.class).stream())
                .map(name -> SequenceCall.resolve(Syntax.string(name.STRING()), binding))
                .toList();
        binding.expansions().removeLast();
        return sequences;
    }

    private static Stream<CallContext> sequenceCalls(ColumnDefinition column) {
        return Stream.ofNullable(column.expression())
                .flatMap(sql -> Syntax.all(parse(sql), CallContext.class).stream())
                .filter(call -> SequenceCall.NAMES.contains(Name.of(call).lowerCase()));
    }

    /** The statements that drop the sequences which belong to these columns. */
    List<Statement.Change> dropIdentities(List<ColumnDefinition> columns) {
        return columns.stream()
                .filter(ColumnDefinition::isIdentity)
                .flatMap(column -> sequencesOf(column).stream())
                .<Statement.Change>map(sequence -> new Statement.Drop(sequence, Statement.Kind.SEQUENCE, true, false))
                .toList();
    }
}
