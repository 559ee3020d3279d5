package dev.sheaf;

import dev.sheaf.database.frame.Assembly;
import dev.sheaf.database.frame.CallTerm;
import dev.sheaf.database.frame.QuantifiedTerm;
import dev.sheaf.database.frame.Term;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.limit.DeepStack;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Item;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.PlanDepth;
import dev.sheaf.sql.SqlExpression;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A value for each row of a {@link DataFrame}, made by {@link Expressions}. Immutable. Its names and types are checked
 * by the method of the frame that takes it, and it has the meaning that it has in SQL, NULL included.
 *
 * <p>An operand of type {@code Object} is an expression, or else a value as for {@link Expressions#lit}. A string is
 * therefore text, and never a column's name.
 */
public final class Expression {
    private static final int MAX_LABEL_LENGTH = 200;

    /** An expression that takes the last one twice, again and again, doubles each time. */
    private static final int MAX_SIZE = 1_000_000;

    private final Term term;
    private final String label;
    private final int size;
    private final int depth;
    private final @Nullable String name;

    private Expression(Term term, String label, long size, int depth, @Nullable String name) {
        if (size > MAX_SIZE) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The expression is too large: the limit is " + MAX_SIZE + " operations");
        }
        this.term = term;
        this.label = label.length() > MAX_LABEL_LENGTH ? label.substring(0, MAX_LABEL_LENGTH) + "..." : label;
        this.size = (int) size;
        this.depth = PlanDepth.reach(depth);
        this.name = name;
    }

    /** {@code label} names an output that was given no name, and {@code operands} are those that the term binds. */
    static Expression of(String label, List<Expression> operands, Term term) {
        return new Expression(
                term,
                label,
                1 + operands.stream().mapToLong(each -> each.size).sum(),
                1 + operands.stream().mapToInt(each -> each.depth).max().orElse(0),
                null);
    }

    /** Names the output of {@code select}, {@code groupBy} or {@code aggregate} that this expression becomes. */
    public Expression as(String outputName) {
        return new Expression(term, label, size, depth, Objects.requireNonNull(outputName));
    }

    /** {@code =}. As in SQL, it is never true for NULL. */
    public Expression eq(@Nullable Object other) {
        return compare(Comparison.EQUAL, other);
    }

    public Expression ne(@Nullable Object other) {
        return compare(Comparison.NOT_EQUAL, other);
    }

    public Expression lt(@Nullable Object other) {
        return compare(Comparison.LESS, other);
    }

    public Expression le(@Nullable Object other) {
        return compare(Comparison.LESS_OR_EQUAL, other);
    }

    public Expression gt(@Nullable Object other) {
        return compare(Comparison.GREATER, other);
    }

    public Expression ge(@Nullable Object other) {
        return compare(Comparison.GREATER_OR_EQUAL, other);
    }

    /** As {@link #eq}, but NULL equals NULL. */
    public Expression isNotDistinctFrom(@Nullable Object other) {
        return compare(Comparison.NOT_DISTINCT, other);
    }

    private Expression compare(Comparison comparison, @Nullable Object other) {
        Expression right = Expressions.lit(other);
        return infix(
                comparison.symbol(),
                right,
                scope -> right.term instanceof QuantifiedTerm rows
                        ? rows.compare(List.of(term.bind(scope)), comparison, scope)
                        : Predicates.compare(comparison, term.bind(scope), right.term.bind(scope)));
    }

    public Expression isNull() {
        return of("(" + label + " IS NULL)", List.of(this), scope -> Exprs.isNull(term.bind(scope)));
    }

    public Expression isNotNull() {
        return Expressions.not(isNull());
    }

    /** Both ends are included. */
    public Expression between(@Nullable Object low, @Nullable Object high) {
        Expression from = Expressions.lit(low);
        Expression to = Expressions.lit(high);
        return of(
                "(" + label + " BETWEEN " + from + " AND " + to + ")",
                List.of(this, this, from, to),
                scope -> Predicates.between(() -> term.bind(scope), from.term.bind(scope), to.term.bind(scope)));
    }

    /** Whether it equals one of the values. For none, it is false. */
    public Expression in(@Nullable Object... values) {
        return in(Arrays.asList(values));
    }

    /** See {@link #in(Object...)}. */
    public Expression in(Collection<? extends @Nullable Object> values) {
        List<Expression> items = values.stream().map(Expressions::lit).toList();
        return infix("IN", of(list(items), items, term), scope -> {
            Supplier<Expr> operand = () -> term.bind(scope);
            if (items.isEmpty()) {
                var _ = operand.get();
                return Exprs.FALSE;
            }
            return Predicates.in(operand, scope.bind(terms(items)));
        });
    }

    /** Whether it equals a row of the frame, which has one column. */
    public Expression in(DataFrame subquery) {
        return eq(Expressions.any(subquery));
    }

    /** SQL's LIKE, in which {@code %} stands for any text and {@code _} for one character. */
    public Expression like(Object pattern) {
        return operator("like", pattern);
    }

    public Expression and(Expression other) {
        return infix("AND", other, scope -> Predicates.and(List.of(term.bind(scope), other.term.bind(scope))));
    }

    public Expression or(Expression other) {
        return infix("OR", other, scope -> Predicates.or(List.of(term.bind(scope), other.term.bind(scope))));
    }

    public Expression plus(@Nullable Object other) {
        return operator("+", other);
    }

    public Expression minus(@Nullable Object other) {
        return operator("-", other);
    }

    public Expression times(@Nullable Object other) {
        return operator("*", other);
    }

    /** Truncates if both operands are integers. */
    public Expression divide(@Nullable Object other) {
        return operator("/", other);
    }

    public Expression mod(@Nullable Object other) {
        return operator("%", other);
    }

    private Expression operator(String symbol, @Nullable Object other) {
        Expression right = Expressions.lit(other);
        return infix(symbol, right, new CallTerm(symbol, List.of(term, right.term)));
    }

    private Expression infix(String symbol, Expression right, Term whole) {
        return of("(" + label + " " + symbol + " " + right + ")", List.of(this, right), whole);
    }

    /** {@code type} is spelled as in SQL, such as {@code DECIMAL(15,2)}. */
    public Expression cast(String type) {
        return convert("CAST", type, Conversions::cast);
    }

    /** Gives NULL for the values on which {@link #cast} fails. */
    public Expression tryCast(String type) {
        return convert("TRY_CAST", type, Conversions::tryCast);
    }

    private Expression convert(String keyword, String spelling, BiFunction<Expr, DataType, Expr> conversion) {
        DataType type = SqlExpression.type(spelling);
        return of(
                keyword + "(" + label + " AS " + type + ")",
                List.of(this),
                scope -> conversion.apply(term.bind(scope), type));
    }

    /** This aggregate, over distinct values: {@code count(col("city")).distinct()}. */
    public Expression distinct() {
        Term modified = aggregate("distinct").overDistinctValues();
        return new Expression(modified, label.replaceFirst("\\(", "(DISTINCT "), size, depth, name);
    }

    /** This aggregate, over the rows for which {@code condition} is true. */
    public Expression filter(Expression condition) {
        Term modified = aggregate("filter").where(condition.term);
        return new Expression(
                modified,
                label + " FILTER (WHERE " + condition + ")",
                size + condition.size,
                Math.max(depth, condition.depth + 1),
                name);
    }

    private CallTerm aggregate(String modifier) {
        if (term instanceof CallTerm call) {
            return call;
        }
        throw new SheafException(ErrorKind.INVALID, modifier + "() applies to an aggregate, and " + label + " is none");
    }

    public SortOrder asc() {
        return new SortOrder(this, false, false);
    }

    public SortOrder desc() {
        return new SortOrder(this, true, true);
    }

    /** Text for people, which is also the name of an output without {@link #as}. It may change between releases. */
    @Override
    public String toString() {
        return label;
    }

    /** A step of a frame calls this before it binds the term. */
    Term term() {
        DeepStack.require(depth);
        return term;
    }

    static List<Term> terms(List<Expression> expressions) {
        return expressions.stream().map(Expression::term).toList();
    }

    static List<Item> items(List<Expression> expressions, Assembly assembly) {
        return expressions.stream()
                .map(each -> new Item(each.name, each.label, assembly.value(each.term())))
                .toList();
    }

    static String list(List<Expression> expressions) {
        return expressions.stream().map(Expression::toString).collect(Collectors.joining(", ", "(", ")"));
    }
}
