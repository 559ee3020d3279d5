package dev.sheaf.sql.bind;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.SqlMacro;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ColumnsContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import dev.sheaf.sql.parser.SqlParser.MacroOverloadContext;
import dev.sheaf.sql.parser.SqlParser.MacroOverloadsContext;
import dev.sheaf.sql.parser.SqlParser.MacroParameterContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds the call of a macro as its body. The body sees its parameters and the catalog, but neither the columns nor the CTEs
 * around the call. Its aggregates and windows belong to the calling query.
 */
record MacroBinder(Scope scope) {
    /** A macro's parse tree lives as long as the macro does, so that its text is parsed once. */
    private static final Map<SqlMacro, MacroOverloadsContext> PARSED = Collections.synchronizedMap(new WeakHashMap<>());

    /** Binding one takes the stack of several operators. */
    private static final int LEVELS = 5;

    /** {@code parameter} is null for an argument that goes by its position. */
    private record Written(@Nullable Name parameter, ExpressionContext value) {}

    private record Match(MacroOverloadContext overload, List<MacroArgument> arguments) {}

    /** Null if there is no scalar macro of that name. */
    @Nullable
    Expr scalar(CallContext syntax, @Nullable String schema) {
        QualifiedName name =
                new DefinedNames(scope.binding()).find(schema, Name.of(syntax).text(), QualifiedName.Space.MACRO);
        if (name == null) {
            return null;
        }
        String modifier = syntax.OVER() != null ? "OVER" : CallBinder.aggregateModifier(syntax);
        if (modifier != null || !syntax.nullTreatment().isEmpty()) {
            throw Errors.invalid(
                    name + " is a macro, so it does not take " + Objects.requireNonNullElse(modifier, "IGNORE NULLS"));
        }
        var written = new ArrayList<Written>();
        CallBinder.arguments(syntax).forEach(value -> written.add(new Written(null, value)));
        syntax.namedArgument().forEach(named -> written.add(new Written(Name.of(named), named.expression())));
        return call(name, defined(name), written, this::value);
    }

    /** Null if there is no table macro of that name. */
    Plan.@Nullable Root table(FunctionTableContext syntax) {
        String function = Name.of(syntax.word()).lowerCase();
        String schema = syntax.schema == null
                ? null
                : new TableNames(scope.binding()).schemaOfFunction(List.of(Name.of(syntax.schema)));
        if (syntax.schema != null && schema == null) {
            throw new TableNames(scope.binding())
                    .unknownSchema(Name.of(syntax.schema).text());
        }
        QualifiedName name = new DefinedNames(scope.binding()).find(schema, function, QualifiedName.Space.TABLE_MACRO);
        SqlMacro macro = name == null ? BuiltInMacros.named(function) : defined(name);
        if (macro == null) {
            return null;
        }
        if (syntax.ORDINALITY() != null) {
            throw Errors.unsupported("WITH ORDINALITY after a macro");
        }
        List<Written> written = syntax.tableArgument().stream()
                .map(each -> new Written(each.identifier() == null ? null : Name.of(each), each.expression()))
                .toList();
        return call(
                name == null ? new QualifiedName(TableNames.BUILT_IN, QualifiedName.Space.TABLE_MACRO, function) : name,
                macro,
                written,
                this::rows);
    }

    /** Binds each body with NULL for its arguments, to find the names in it that mean nothing. Types wait for a call. */
    void check(QualifiedName name, List<String> searchPath, MacroOverloadContext overload) {
        if (!Syntax.all(overload, ColumnsContext.class).isEmpty()) {
            // Which names it reads may depend on the arguments.
            return;
        }
        List<MacroArgument> unknown = overload.macroParameter().stream()
                .map(parameter -> argument(parameter, null, scope))
                .toList();
        // Under no name, since its body may call the macro that it is about to replace.
        var expansion = new Binding.Expansion(name.sibling(""), searchPath, unknown);
        try {
            var _ = expand(expansion, overload, each -> each.query() != null ? rows(each) : value(each));
        } catch (SheafException failure) {
            if (failure.kind() == ErrorKind.NAME
                    || failure.kind() == ErrorKind.CANCELLED
                    || failure.kind() == ErrorKind.TIMEOUT) {
                throw failure;
            }
        }
    }

    private Expr value(MacroOverloadContext overload) {
        return withoutNames().bind(overload.expression());
    }

    private Plan.Root rows(MacroOverloadContext overload) {
        return new QueryBinder(Environment.topLevel(scope.binding())).bind(overload.query());
    }

    private Scope withoutNames() {
        return new Scope(
                Environment.topLevel(scope.binding()),
                Namespace.EMPTY,
                scope.clause(),
                List.of(),
                scope.grouping(),
                scope.windows(),
                List.of());
    }

    private SqlMacro defined(QualifiedName name) {
        return scope.binding().catalog().definitions().macro(name).orElseThrow();
    }

    private <T> T call(
            QualifiedName name, SqlMacro macro, List<Written> written, Function<MacroOverloadContext, T> body) {
        Binding binding = scope.binding();
        if (binding.isWithin(name)) {
            String cycle = binding.expansions().stream()
                    .map(Binding.Expansion::name)
                    .dropWhile(open -> !open.matches(name))
                    .map(QualifiedName::toString)
                    .collect(Collectors.joining(" calls "));
            throw Errors.invalid("The macro " + Errors.quote(name) + " is recursive: " + cycle + " calls " + name);
        }

        Match match = choose(
                name,
                PARSED.computeIfAbsent(macro, _ -> Parsing.macro(macro.sql())).macroOverload(),
                written);
        return expand(new Binding.Expansion(name, macro.searchPath(), match.arguments()), match.overload(), body);
    }

    private <T> T expand(
            Binding.Expansion expansion, MacroOverloadContext overload, Function<MacroOverloadContext, T> body) {
        List<Binding.Expansion> open = scope.binding().expansions();
        int depth = open.size();
        scope.binding().limits().repeat(overload);
        open.add(expansion);
        try {
            return scope.binding().limits().nested(LEVELS, () -> body.apply(overload));
        } finally {
            open.subList(depth, open.size()).clear();
        }
    }

    /** Of the overloads that take these arguments, the first of those whose types are nearest. */
    private Match choose(QualifiedName name, List<MacroOverloadContext> overloads, List<Written> written) {
        Match best = null;
        int least = Integer.MAX_VALUE;
        for (MacroOverloadContext overload : overloads) {
            List<MacroArgument> arguments = arguments(overload.macroParameter(), written);
            int distance = arguments == null ? Integer.MAX_VALUE : distance(arguments);
            if (arguments != null && distance < least) {
                best = new Match(overload, arguments);
                least = distance;
            }
        }
        if (best == null) {
            String forms = overloads.stream()
                    .map(each -> each.macroParameter().stream()
                            .map(SelectList::describe)
                            .collect(Collectors.joining(", ", name + "(", ")")))
                    .collect(Collectors.joining(" or "));
            throw new SheafException(
                    SqlState.NO_SUCH_OVERLOAD,
                    "The macro " + Errors.quote(name) + " does not take these arguments: it is written " + forms);
        }
        return best;
    }

    /** One for each parameter, or null if an argument is missing, has no parameter, or is given twice. */
    private @Nullable List<MacroArgument> arguments(List<MacroParameterContext> parameters, List<Written> written) {
        var values = new HashMap<MacroParameterContext, ExpressionContext>();
        for (int i = 0; i < written.size(); i++) {
            Name name = written.get(i).parameter();
            List<MacroParameterContext> filled = name == null
                    ? parameters.stream().skip(i).limit(1).toList()
                    : name.select(parameters, parameter -> Name.of(parameter).text());
            if (filled.isEmpty() || values.put(filled.getFirst(), written.get(i).value()) != null) {
                return null;
            }
        }
        var arguments = new ArrayList<MacroArgument>();
        for (MacroParameterContext parameter : parameters) {
            ExpressionContext value = values.get(parameter);
            if (value == null && parameter.expression() == null) {
                return null;
            }
            arguments.add(
                    value == null
                            ? argument(parameter, parameter.expression(), withoutNames())
                            : argument(parameter, value, scope));
        }
        return arguments;
    }

    private MacroArgument argument(MacroParameterContext parameter, @Nullable ExpressionContext value, Scope caller) {
        DataType type = parameter.type() == null ? null : Types.of(parameter.type(), scope.binding());
        return new MacroArgument(
                Name.of(parameter).text(),
                value,
                type,
                caller,
                scope.binding().expansions().size());
    }

    /** An argument of its parameter's own type counts 0, one that is converted 1, and one for any type 2. */
    private int distance(List<MacroArgument> arguments) {
        int distance = 0;
        for (MacroArgument argument : arguments) {
            DataType wanted = argument.type();
            ExpressionContext syntax = argument.syntax();
            if (wanted == null || syntax == null) {
                distance += 2;
                continue;
            }
            scope.binding().limits().repeat(syntax);
            Expr value = argument.caller().bind(syntax);
            if (!Coercions.isImplicit(Exprs.argument(value), wanted)) {
                return Integer.MAX_VALUE;
            }
            distance += value.type().equals(wanted) ? 0 : 1;
        }
        return distance;
    }
}
