package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds what is written as a call, but needs more than its arguments' values: their types, their failures or the session. */
record SpecialCalls(Scope scope) {
    /** These, and the other calls that no registry has, for suggesting one. */
    static final List<String> NAMES = List.of(
            "typeof",
            "pg_typeof",
            "arrow_typeof",
            "arrow_cast",
            "try",
            "getvariable",
            "current_setting",
            "coalesce",
            "ifnull",
            "nullif",
            "nvl",
            "nvl2",
            "now",
            "today",
            "unnest",
            "struct_pack",
            "grouping",
            "version");

    /** Null if {@code name} is none of these, or has been given to a function of the application's. */
    @Nullable
    Expr bind(String name, List<ExpressionContext> arguments) {
        if (!name.equals("typeof") && scope.binding().calls().isScalar(name)) {
            return null;
        }
        return switch (name) {
            case "typeof" ->
                Literals.text(only(name, arguments).type().uncollated().toString());
            case "pg_typeof" ->
                Literals.text(
                        only(name, arguments).type().uncollated().toString().toLowerCase(Locale.ROOT));
            case "arrow_typeof" ->
                Literals.text(ArrowTypeNames.of(only(name, arguments).type()));
            case "arrow_cast" -> arrowCast(exactly(2, name, arguments));
            case "struct" -> {
                List<Expr> fields = new ExpressionBinder(scope).bindAll(arguments);
                List<String> names =
                        IntStream.range(0, fields.size()).mapToObj(i -> "c" + i).toList();
                yield new NestedValues(scope.binding().calls()).struct(names, fields);
            }
            case "try" -> attempt(only(name, arguments));
            case "nvl2" -> {
                List<Expr> values = exactly(3, name, arguments);
                yield Choices.caseWhen(
                        List.of(new Choices.Branch(Exprs.isNull(values.get(0)), values.get(2))), values.get(1));
            }
            case "getvariable" -> SessionValues.variable(only(name, arguments), scope.binding());
            default -> null;
        };
    }

    private Expr only(String name, List<ExpressionContext> arguments) {
        return exactly(1, name, arguments).getFirst();
    }

    private List<Expr> exactly(int count, String name, List<ExpressionContext> arguments) {
        List<Expr> values = new ExpressionBinder(scope).bindAll(arguments);
        if (values.size() != count) {
            throw Errors.invalid("Function " + name + " takes " + count + (count == 1 ? " argument" : " arguments")
                    + ", not " + values.size());
        }
        return values;
    }

    private Expr arrowCast(List<Expr> arguments) {
        String arrowType = NamedByText.text(scope.evaluate(arguments.getLast()), "arrow_cast");
        return new CastBinder(scope).cast(arguments.getFirst(), Parsing.type(ArrowTypeNames.inSql(arrowType)), false);
    }

    /** A failure has the rows of its batch computed again, which a volatile function would show. */
    static Expr attempt(Expr operand) {
        if (Exprs.anyMatch(
                operand,
                part -> part instanceof Expr.Call call
                        && call.operation() instanceof Operation.Invoke(ScalarFunction function)
                        && function.isVolatile())) {
            throw Errors.unsupported("A volatile function inside TRY");
        }
        return Exprs.canFail(operand) ? new Expr.Call(new Operation.Try(), List.of(operand), operand.type()) : operand;
    }
}
