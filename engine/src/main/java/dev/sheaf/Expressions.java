package dev.sheaf;

import dev.sheaf.database.frame.CallTerm;
import dev.sheaf.database.frame.QuantifiedTerm;
import dev.sheaf.database.frame.Term;
import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.sql.SqlExpression;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The starting points of an {@link Expression}, for a static import. */
public final class Expressions {
    private Expressions() {}

    /** The column called {@code name} or {@code alias.name}, in any case. */
    public static Expression col(String name) {
        return leaf(name, scope -> scope.row().column(name));
    }

    /**
     * A constant: null, a {@code Boolean}, a number, a {@code String}, a {@code byte[]}, or a date, time, {@code
     * Duration} or {@code Period} of {@code java.time}. An expression stands for itself.
     */
    public static Expression lit(@Nullable Object value) {
        if (value instanceof Expression expression) {
            return expression;
        }
        if (value instanceof DataFrame) {
            throw new SheafException(ErrorKind.INVALID, "A frame is not a value: wrap it in scalar(), any() or all()");
        }
        Expr literal = new Expr.Literal(SqlValues.of(value));
        return leaf(literal.toString(), _ -> literal);
    }

    /** Any expression that could be an item of a SELECT, aggregates, window functions and subqueries included. */
    public static Expression sql(String expression) {
        SqlExpression parsed = SqlExpression.parse(expression);
        return leaf(expression.strip(), scope -> scope.sql(parsed));
    }

    /** Any scalar function or aggregate of the session. An argument is an expression, or a value as for {@link #lit}. */
    public static Expression call(String function, @Nullable Object... arguments) {
        List<Expression> operands =
                Arrays.stream(arguments).map(Expressions::lit).toList();
        String name = function.toLowerCase(Locale.ROOT);
        return Expression.of(
                name + Expression.list(operands), operands, new CallTerm(name, Expression.terms(operands)));
    }

    public static Expression not(Expression condition) {
        return Expression.of(
                "(NOT " + condition + ")",
                List.of(condition),
                scope -> Predicates.not(condition.term().bind(scope)));
    }

    /** {@code then} where the condition is true, and {@code otherwise} where it is false or NULL. */
    public static Expression when(Expression condition, @Nullable Object then, @Nullable Object otherwise) {
        return call("if", condition, then, otherwise);
    }

    /** The number of rows. */
    public static Expression count() {
        return leaf("count(*)", new CallTerm("count", List.of()));
    }

    /** The number of values that are not NULL. */
    public static Expression count(Expression value) {
        return call("count", value);
    }

    public static Expression sum(Expression value) {
        return call("sum", value);
    }

    public static Expression avg(Expression value) {
        return call("avg", value);
    }

    public static Expression min(Expression value) {
        return call("min", value);
    }

    public static Expression max(Expression value) {
        return call("max", value);
    }

    /** The value in a frame of one column: NULL if it has no row, and an error if it has several. */
    public static Expression scalar(DataFrame subquery) {
        return leaf("(subquery)", scope -> scope.subquery(subquery.frame(), Subqueries::scalar));
    }

    /** Whether the frame has a row. */
    public static Expression exists(DataFrame subquery) {
        return leaf("EXISTS (subquery)", scope -> scope.subquery(subquery.frame(), Subqueries::exists));
    }

    /** Some row of a frame of one column, as the argument of a comparison: {@code col("a").gt(any(frame))}. */
    public static Expression any(DataFrame subquery) {
        return leaf("ANY (subquery)", new QuantifiedTerm(subquery.frame(), false));
    }

    /** Every row of a frame of one column, as the argument of a comparison: {@code col("a").gt(all(frame))}. */
    public static Expression all(DataFrame subquery) {
        return leaf("ALL (subquery)", new QuantifiedTerm(subquery.frame(), true));
    }

    static Expression leaf(String label, Term term) {
        return Expression.of(label, List.of(), term);
    }
}
