package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.TableArgumentContext;
import java.util.List;

/** Binds {@code query_table('t')} and {@code query('SELECT ...')}, by which a macro or a variable says what to read. */
record NamedByText(Scope scope) {
    private static final int LEVELS = 150;

    Plan.Root bind(String function, List<TableArgumentContext> arguments) {
        if (arguments.size() != 1 || arguments.getFirst().identifier() != null) {
            throw Errors.invalid(function + " takes one argument");
        }
        ExpressionContext argument = arguments.getFirst().expression();
        if (function.equals("query")) {
            QueryContext query = Parsing.query(text(scope.evaluate(argument), function));
            scope.binding().limits().repeat(query);
            return scope.binding().limits().nested(LEVELS, () -> new QueryBinder(scope.environment()).bind(query));
        }
        return table(argument, scope);
    }

    /** A name that comes through a macro's parameter means what it does at the call, where it may be a CTE's. */
    private static Plan.Root table(ExpressionContext syntax, Scope place) {
        Name bare = Name.ofBare(syntax);
        MacroArgument argument = bare == null ? null : place.binding().argument(bare);
        ExpressionContext passed = argument == null ? null : argument.syntax();
        if (argument != null && passed != null) {
            return argument.inCaller(() -> table(passed, argument.caller()));
        }
        if (bare != null && argument == null) {
            return new TableBinder(place.environment()).named(bare).select(List.of());
        }
        Scalar names = place.evaluate(syntax);
        List<Plan.Root> tables = (names.type().kind() == TypeKind.LIST && !names.isNull()
                        ? names.elements()
                        : List.of(names))
                .stream()
                        .map(name -> named(text(name, "query_table"), place).select(List.of()))
                        .toList();
        if (tables.isEmpty()) {
            throw Errors.invalid("query_table needs at least one table");
        }
        return new Plan.Root(
                Relations.unionAll(tables.stream().map(Plan.Root::node).toList()),
                tables.getFirst().names());
    }

    private static FromItem named(String text, Scope place) {
        var tables = new TableBinder(place.environment());
        return text.contains(".") || text.contains("\"")
                ? tables.named(new TableNames(place.binding()).resolve(text))
                : tables.named(new Name(text, true));
    }

    static String text(Scalar value, String function) {
        if (value.isNull() || value.type().kind() != TypeKind.VARCHAR) {
            throw Errors.invalid(function + " takes text, not " + value);
        }
        return value.asText();
    }
}
