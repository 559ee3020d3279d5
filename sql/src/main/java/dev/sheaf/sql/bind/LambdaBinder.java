package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.builder.Lambdas;
import dev.sheaf.logical.builder.Unnests;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.LambdaArrows;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ComprehensionContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.IdentifierContext;
import dev.sheaf.sql.parser.SqlParser.LambdaContext;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the calls that take a lambda, and list comprehensions. */
final class LambdaBinder {
    /** A parameter of a lambda that stands in {@code clause}. */
    record Parameter(Column column, Clause clause) {}

    static final List<String> NAMES =
            LambdaArrows.FUNCTIONS.keySet().stream().sorted().toList();

    private final Scope scope;

    LambdaBinder(Scope scope) {
        this.scope = scope;
    }

    static boolean isLambda(ExpressionContext argument) {
        return argument.lambda() != null;
    }

    /** Without a lambda, such a name may be that of a user's own function. */
    boolean takes(String name, List<ExpressionContext> arguments) {
        return LambdaArrows.FUNCTIONS.containsKey(name)
                && (arguments.stream().anyMatch(LambdaBinder::isLambda)
                        || !(scope.binding().calls().isScalar(name)
                                || scope.binding().calls().isAggregate(name)));
    }

    static SheafException misplaced() {
        return Errors.invalid(
                "A lambda is allowed only as the second argument of list_transform, list_filter or list_reduce");
    }

    /** The innermost parameter of that name, or null. Aggregates and windows see rows, which have no elements in hand. */
    static @Nullable Expr find(Name name, Scope scope) {
        List<Parameter> matching =
                name.select(scope.parameters(), parameter -> parameter.column().name());
        if (matching.isEmpty()) {
            return null;
        }
        if (matching.getLast().clause() != scope.clause()) {
            throw Errors.invalid(
                    "The lambda's parameter " + name + " cannot be used in an aggregate or a window function");
        }
        return matching.getLast().column().ref();
    }

    Expr call(String name, CallContext syntax) {
        List<ExpressionContext> arguments = CallBinder.arguments(syntax);
        String function = Objects.requireNonNull(LambdaArrows.FUNCTIONS.get(name));
        boolean reduces = function.equals("list_reduce");
        if (arguments.size() < 2
                || arguments.size() > (reduces ? 3 : 2)
                || !isLambda(arguments.get(1))
                || syntax.OVER() != null
                || CallBinder.aggregateModifier(syntax) != null) {
            throw Errors.invalid(name
                    + (reduces
                            ? " takes a list, a lambda such as (total, x) -> total + x, and perhaps an initial value"
                            : " takes a list and a lambda such as x -> x > 1"));
        }
        Expr list = scope.bind(arguments.getFirst());
        Lambdas.Source lambda = source(arguments.get(1).lambda());
        if (reduces) {
            // Its body may be bound twice, and so that of an inner one four times.
            scope.binding().limits().repeat(arguments.get(1));
            return Lambdas.reduce(list, lambda, arguments.size() > 2 ? scope.bind(arguments.getLast()) : null);
        }
        return function.equals("list_filter") ? Lambdas.filter(list, lambda) : Lambdas.transform(list, lambda);
    }

    /** The elements of {@code list} for which an argument that {@link #isLambda} holds. */
    Expr filter(Expr list, ExpressionContext lambda) {
        return Lambdas.filter(list, source(lambda.lambda()));
    }

    Expr comprehension(ExpressionContext value, ComprehensionContext syntax) {
        if (syntax.identifier().size() > 2) {
            throw Errors.invalid("A list comprehension names an element and perhaps its position, and nothing else");
        }
        Expr list = scope.bind(syntax.list);
        if (list.type().kind() != TypeKind.LIST && list.type().kind() != TypeKind.NULL) {
            throw Errors.invalid("A list comprehension takes a list, not " + list.type());
        }
        Lambdas.Source values = source(syntax.identifier(), value);
        return syntax.condition == null
                ? Lambdas.transform(list, values)
                : Lambdas.comprehension(
                        list,
                        values,
                        source(syntax.identifier(), syntax.condition),
                        scope.binding().calls());
    }

    private Lambdas.Source source(LambdaContext syntax) {
        return source(syntax.identifier(), syntax.expression());
    }

    private Lambdas.Source source(List<IdentifierContext> parameters, ExpressionContext body) {
        List<Name> names = parameters.stream().map(Name::of).toList();
        for (Name name : names) {
            if (name.select(names, Name::text).size() > 1) {
                throw Errors.name("A lambda cannot have two parameters named " + name);
            }
        }
        return new Lambdas.Source(names.stream().map(Name::text).toList(), columns -> body(body, columns));
    }

    private Expr body(ExpressionContext syntax, List<Column> columns) {
        Stream<Parameter> own = columns.stream().map(column -> new Parameter(column, scope.clause()));
        Expr body = scope.withParameters(
                        Stream.concat(scope.parameters().stream(), own).toList())
                .bind(syntax);
        if (Unnests.occurIn(body)) {
            throw Errors.invalid("UNNEST is not allowed in a lambda");
        }
        if (Exprs.anyMatch(
                body,
                part -> part instanceof Expr.Subquery
                        && !Collections.disjoint(
                                ColumnReads.inputsOf(part, scope.binding().subtrees()), columns))) {
            throw Errors.unsupported("A subquery that reads a lambda's parameter");
        }
        return body;
    }
}
