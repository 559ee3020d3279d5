package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.lambda.Lambda;
import dev.sheaf.exec.function.lambda.LambdaFunction;
import dev.sheaf.exec.function.lambda.LambdaFunction.Kind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the calls that take a lambda. A front end binds the body over fresh columns, which stand for the parameters. */
public final class Lambdas {
    /** A lambda as a front end writes it. {@code binder} may be asked for the body more than once, over columns of other types. */
    public record Source(List<String> parameters, Function<List<Column>, Expr> binder) {
        Expr body(List<Column> columns) {
            return binder.apply(columns);
        }
    }

    private Lambdas() {}

    public static Expr transform(Expr list, Source lambda) {
        Expr lists = requireList("list_transform", list);
        List<Column> parameters =
                parameters("list_transform", lambda.parameters(), lists.type().element());
        Expr body = lambda.body(parameters);
        return call(Kind.TRANSFORM, List.of(lists), parameters, body, DataType.list(body.type()));
    }

    /** The list of what {@code body} makes of each element. */
    public static Expr each(Expr list, UnaryOperator<Expr> body) {
        return transform(
                list,
                new Source(
                        List.of("x"), columns -> body.apply(columns.getFirst().ref())));
    }

    /** A condition that is a number holds unless it is zero. */
    public static Expr filter(Expr list, Source lambda) {
        Expr lists = requireList("list_filter", list);
        List<Column> parameters =
                parameters("list_filter", lambda.parameters(), lists.type().element());
        Expr body = lambda.body(parameters);
        Expr condition = body.type().isNumeric()
                ? Conversions.cast(body, DataType.BOOLEAN)
                : Conversions.condition(body, "The lambda of list_filter");
        return call(Kind.FILTER, List.of(lists), parameters, condition, lists.type());
    }

    /**
     * The value so far has a type that holds both its first value and what the lambda makes of that. If that is a wider
     * decimal, each further step would widen it again, so it takes all the digits.
     */
    public static Expr reduce(Expr list, Source lambda, @Nullable Expr initial) {
        Expr lists = requireList("list_reduce", list);
        DataType element = lists.type().element();
        DataType first = initial == null || initial.type().equals(DataType.NULL) ? element : initial.type();
        List<Column> parameters = parameters("list_reduce", lambda.parameters(), first, element);
        Expr body = lambda.body(parameters);
        DataType type = Objects.requireNonNullElse(
                Coercions.common(List.of(Argument.of(first), Argument.of(body.type()))), first);
        if (!type.equals(first)) {
            type = type.isDecimal() ? DataType.decimal(DataType.MAX_PRECISION, type.scale()) : type;
            parameters = parameters("list_reduce", lambda.parameters(), type, element);
            body = lambda.body(parameters);
        }
        List<Expr> arguments = initial == null ? List.of(lists) : List.of(lists, Conversions.cast(initial, type));
        return call(
                initial == null ? Kind.REDUCE : Kind.FOLD, arguments, parameters, Conversions.cast(body, type), type);
    }

    /** {@code [value FOR x, i IN list IF condition]}, where {@code i} is the position before the filter. */
    public static Expr comprehension(Expr list, Source value, Source condition, Calls calls) {
        if (value.parameters().size() == 1) {
            return transform(filter(list, condition), value);
        }
        var values = new NestedValues(calls);
        List<String> fields = List.of("element", "position");
        Expr pairs = transform(
                list,
                new Source(
                        value.parameters(),
                        columns -> values.struct(
                                fields, columns.stream().<Expr>map(Column::ref).toList())));
        UnaryOperator<Source> ofPair = source -> new Source(List.of("pair"), pair -> {
            List<Expr> parts = fields.stream()
                    .map(field -> values.field(pair.getFirst().ref(), field))
                    .toList();
            List<Column> columns = parameters(
                    "A list comprehension",
                    source.parameters(),
                    parts.getFirst().type());
            return Exprs.substitute(
                    source.body(columns),
                    Map.of(columns.getFirst(), parts.getFirst(), columns.getLast(), parts.getLast()));
        });
        return transform(filter(pairs, ofPair.apply(condition)), ofPair.apply(value));
    }

    /**
     * As {@link Exprs#mapChildren}, but of a lambda's call it maps the whole body, with the captures in their places. So a key of
     * GROUP BY is found there even if it can fail, and is thus no capture.
     */
    public static Expr mapChildren(Expr expr, UnaryOperator<Expr> mapper) {
        if (!(expr
                instanceof Expr.Call(Operation.Invoke(LambdaFunction function), List<Expr> arguments, DataType type))) {
            return Exprs.mapChildren(expr, mapper);
        }
        int firstCapture = function.kind().firstCapture();
        List<Column> parameters =
                parametersOf(function, arguments.getFirst().type().element(), type);
        Expr body = new Closure(parameters)
                .open(function.lambda().body(), arguments.subList(firstCapture, arguments.size()));
        List<Expr> leading =
                arguments.subList(0, firstCapture).stream().map(mapper).toList();
        Expr mapped = call(function.kind(), leading, parameters, mapper.apply(body), type);
        return mapped.equals(expr) ? expr : mapped;
    }

    private static List<Column> parametersOf(LambdaFunction function, DataType element, DataType result) {
        List<String> names = function.lambda().parameters();
        return function.kind() == Kind.REDUCE || function.kind() == Kind.FOLD
                ? parameters(function.name(), names, result, element)
                : parameters(function.name(), names, element);
    }

    private static Expr requireList(String function, Expr value) {
        return switch (value.type().kind()) {
            case LIST -> value;
            case NULL -> Conversions.cast(value, DataType.list(DataType.NULL));
            default -> throw new SheafException(ErrorKind.INVALID, function + " takes a list, not " + value.type());
        };
    }

    /** Columns of the required types, and one for the position if the lambda names it. */
    private static List<Column> parameters(String function, List<String> names, DataType... required) {
        if (names.size() != required.length && names.size() != required.length + 1) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The lambda of " + function + " takes " + required.length + " or " + (required.length + 1)
                            + " parameters, not " + names.size());
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> Column.fresh(names.get(i), i < required.length ? required[i] : DataType.BIGINT))
                .toList();
    }

    private static Expr call(Kind kind, List<Expr> leading, List<Column> parameters, Expr body, DataType type) {
        var closure = new Closure(parameters);
        var lambda = new Lambda(parameters.stream().map(Column::name).toList(), closure.close(body));
        List<Expr> arguments =
                Stream.concat(leading.stream(), closure.captures().stream()).toList();
        return new Expr.Call(new Operation.Invoke(new LambdaFunction(kind, lambda)), arguments, type);
    }
}
