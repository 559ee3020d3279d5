package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.WindowCalls;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds {@code name(...)}: a scalar function, a conditional that looks like one, an aggregate or a window function. */
final class CallBinder {
    /** These take named arguments. */
    private static final Set<String> WITH_NAMES = Set.of("struct_pack", "struct_insert", "struct_update", "unnest");

    /** These are shorthands for UNNEST of a list. */
    private static final Set<String> ROW_MAKERS = Set.of("regexp_split_to_table", "generate_subscripts");

    private final Scope scope;
    private final ExpressionBinder expressions;

    CallBinder(Scope scope) {
        this.scope = scope;
        this.expressions = new ExpressionBinder(scope);
    }

    static List<ExpressionContext> arguments(CallContext syntax) {
        return syntax.expressions() == null ? List.of() : syntax.expressions().expression();
    }

    Expr bind(CallContext syntax) {
        return bind(syntax, null);
    }

    /** {@code schema} is the one that is written before the name. */
    Expr bind(CallContext syntax, @Nullable String schema) {
        String name = Name.of(syntax).lowerCase();
        Expr expanded = new MacroBinder(scope).scalar(syntax, schema);
        if (expanded != null) {
            return expanded;
        }

        if (!syntax.namedArgument().isEmpty() && !WITH_NAMES.contains(name)) {
            throw Errors.unsupported("A named argument of the function " + name);
        }
        if (new LambdaBinder(scope).takes(name, arguments(syntax))) {
            return new LambdaBinder(scope).call(name, syntax);
        }
        if (name.equals("unnest")) {
            return new NestedBinder(scope).unnest(syntax);
        }
        if (ROW_MAKERS.contains(name) && syntax.OVER() == null && aggregateModifier(syntax) == null) {
            return new NestedBinder(scope).elementsOf(() -> rowsAsList(name, arguments(syntax)));
        }
        if (name.equals("struct_pack") && aggregateModifier(syntax) == null) {
            return new NestedBinder(scope).struct(syntax);
        }
        if (!syntax.namedArgument().isEmpty() && syntax.OVER() == null && aggregateModifier(syntax) == null) {
            return new NestedBinder(scope).withFields(name, syntax);
        }
        if (name.equals("grouping") || name.equals("grouping_id")) {
            return grouping(syntax);
        }
        if (JsonBinder.isAggregate(name)) {
            Expr list = syntax.OVER() == null
                    ? new AggregateBinder(scope).bind(name, syntax)
                    : scope.windows().bind(name, syntax, scope);
            return new JsonBinder(scope).fromCollected(name, list);
        }
        if (syntax.OVER() != null) {
            return scope.windows().bind(name, syntax, scope);
        }
        if (Windows.isWindowFunction(name) && syntax.orderBy() == null) {
            throw Errors.invalid("The window function " + name + " needs an OVER clause");
        }
        if (!syntax.nullTreatment().isEmpty() && !AggregateBinder.ENDS.contains(name)) {
            throw WindowCalls.nullsCannotBeIgnored(name);
        }
        Calls calls = scope.binding().calls();
        String modifier = aggregateModifier(syntax);
        if (calls.isAggregate(name) || (modifier != null && !calls.isScalar(name))) {
            return new AggregateBinder(scope).bind(name, syntax);
        }
        if (!calls.isScalar(name)
                && (JsonBinder.isTable(name)
                        || scope.binding().catalog().tableFunction(name).isPresent())) {
            throw Errors.unsupported("The table function " + name + " outside FROM");
        }
        if (modifier != null) {
            throw Errors.invalid(name + " is not an aggregate function, so it does not take " + modifier);
        }
        return scalar(name, arguments(syntax));
    }

    private Expr rowsAsList(String name, List<ExpressionContext> arguments) {
        return name.equals("generate_subscripts")
                ? scope.binding().calls().scalar("generate_series", Exprs.bigint(1), scalar("array_length", arguments))
                : scalar("regexp_split_to_array", arguments);
    }

    private Expr grouping(CallContext syntax) {
        if (!scope.clause().allowsAggregates()) {
            throw Errors.invalid("Function grouping is not allowed in " + scope.clause());
        }
        if (syntax.OVER() != null || aggregateModifier(syntax) != null) {
            throw Errors.invalid("Function grouping takes nothing but keys of GROUP BY");
        }
        List<Expr> keys = new ExpressionBinder(scope.in(Clause.GROUP_BY)).bindAll(arguments(syntax));
        return scope.grouping().addIndicator(keys).ref();
    }

    /** The first part of the call that only an aggregate may have, or null. */
    static @Nullable String aggregateModifier(CallContext syntax) {
        if (syntax.STAR() != null) {
            return "*";
        }
        if (syntax.DISTINCT() != null) {
            return "DISTINCT";
        }
        if (syntax.filter() != null) {
            return "FILTER";
        }
        return syntax.orderBy() != null || syntax.withinGroup() != null ? "ORDER BY" : null;
    }

    private SheafException unknown(String name) {
        if (name.equals("setval")) {
            return Errors.unsupported("Setting a sequence with setval");
        }
        var names = new DefinedNames(scope.binding());
        if (names.find(null, name, QualifiedName.Space.TABLE_MACRO) != null) {
            return Errors.invalid(name + " is a table macro, so it belongs in FROM");
        }
        List<String> builtIn = Stream.of(
                        scope.binding().calls().names(), WindowCalls.NAMES, SpecialCalls.NAMES, LambdaBinder.NAMES)
                .flatMap(Collection::stream)
                .toList();
        return names.unknown("function", name, QualifiedName.Space.MACRO, builtIn);
    }

    private Expr scalar(String name, List<ExpressionContext> arguments) {
        Expr known = arguments.isEmpty() ? SessionValues.call(name, scope.binding()) : null;
        if (known != null) {
            return known;
        }
        if (SequenceCall.NAMES.contains(name)) {
            return SequenceCall.bind(name, expressions.bindAll(arguments), scope.binding());
        }
        if (TimeCalls.covers(name)) {
            return new TimeCalls(scope.binding()).bind(name, expressions.bindAll(arguments));
        }
        if (name.equals("current_setting") && arguments.size() == 1) {
            return SettingBinder.current(
                    scope.evaluate(arguments.getFirst()), scope.binding().catalog());
        }
        if (name.equals("row")) {
            return new RowValues(scope).struct(arguments);
        }
        if (JsonBinder.isTransform(name)) {
            return new JsonBinder(scope).transform(name, expressions.bindAll(arguments));
        }
        Expr special = new SpecialCalls(scope).bind(name, arguments);
        if (special != null) {
            return special;
        }
        List<Supplier<Expr>> operands = arguments.stream()
                .<Supplier<Expr>>flatMap(each -> ColumnSets.isUnpacked(each)
                        ? ColumnSets.unpack(each, scope).stream().map(Stars.Member::value)
                        : Stream.of(
                                name.equals("nullif") ? expressions.repeatable(each) : () -> expressions.bind(each)))
                .toList();
        Expr choice = Choices.call(name, operands);
        if (choice == null && !scope.binding().calls().isScalar(name)) {
            throw unknown(name);
        }
        return choice == null
                ? scope.binding()
                        .calls()
                        .scalar(name, new ListSorts(scope).complete(name, expressions.bindAll(arguments)))
                : choice;
    }
}
