package dev.sheaf.logical.plan;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.expr.Operations;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Expr.Call;
import dev.sheaf.logical.plan.Expr.ColumnRef;
import dev.sheaf.logical.plan.Expr.Literal;
import dev.sheaf.logical.plan.Expr.Subquery;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Builds, inspects and rewrites expressions whose types are settled. Nothing here looks inside a subquery's plan. */
public final class Exprs {
    public static final Literal TRUE = new Literal(Scalar.TRUE);
    public static final Literal FALSE = new Literal(Scalar.FALSE);

    private Exprs() {}

    public static Literal nullOf(DataType type) {
        return new Literal(Scalar.nullOf(type));
    }

    public static Literal bigint(long value) {
        return new Literal(Scalar.ofLong(DataType.BIGINT, value));
    }

    public static Expr compare(Comparison comparison, Expr left, Expr right) {
        return new Call(new Operation.Compare(comparison), List.of(left, right), DataType.BOOLEAN);
    }

    public static Expr not(Expr operand) {
        return new Call(new Operation.Not(), List.of(operand), DataType.BOOLEAN);
    }

    public static Expr isNull(Expr operand) {
        return new Call(new Operation.IsNull(), List.of(operand), DataType.BOOLEAN);
    }

    public static Expr cast(Expr operand, DataType type) {
        return operand.type().equals(type) ? operand : new Call(new Operation.Cast(false), List.of(operand), type);
    }

    public static Expr coalesce(Expr first, Expr second) {
        return new Call(new Operation.Coalesce(), List.of(first, second), first.type());
    }

    /** {@code value} where {@code condition} is true, and NULL elsewhere. */
    public static Expr when(Expr condition, Expr value) {
        return when(condition, value, nullOf(value.type()));
    }

    public static Expr when(Expr condition, Expr value, Expr otherwise) {
        return condition.equals(TRUE)
                ? value
                : new Call(new Operation.Case(), List.of(condition, value, otherwise), value.type());
    }

    /** The flat conjunction, which is TRUE if there are no terms. */
    public static Expr and(Collection<? extends Expr> terms) {
        return connect(new Operation.And(), TRUE, terms);
    }

    /** The flat disjunction, which is FALSE if there are no terms. */
    public static Expr or(Collection<? extends Expr> terms) {
        return connect(new Operation.Or(), FALSE, terms);
    }

    public static List<Expr> conjuncts(Expr expr) {
        return terms(new Operation.And(), TRUE, List.of(expr));
    }

    public static List<Expr> disjuncts(Expr expr) {
        return terms(new Operation.Or(), FALSE, List.of(expr));
    }

    private static Expr connect(Operation connective, Expr identity, Collection<? extends Expr> operands) {
        List<Expr> terms = terms(connective, identity, operands);
        return switch (terms.size()) {
            case 0 -> identity;
            case 1 -> terms.getFirst();
            default -> new Call(connective, terms, DataType.BOOLEAN);
        };
    }

    private static List<Expr> terms(Operation connective, Expr identity, Collection<? extends Expr> operands) {
        var terms = new ArrayList<Expr>();
        addTerms(connective, identity, operands, terms);
        return List.copyOf(terms);
    }

    private static void addTerms(
            Operation connective, Expr identity, Collection<? extends Expr> operands, List<Expr> terms) {
        for (Expr operand : operands) {
            if (operand instanceof Call call && call.operation().equals(connective)) {
                addTerms(connective, identity, call.arguments(), terms);
            } else if (!operand.equals(identity)) {
                terms.add(operand);
            }
        }
    }

    public static Argument argument(Expr expr) {
        return expr instanceof Literal(Scalar value) ? Argument.of(value) : Argument.of(expr.type());
    }

    public static CallSite site(List<Expr> arguments, DataType result) {
        return new CallSite(arguments.stream().map(Exprs::argument).toList(), result);
    }

    public static List<Expr> children(Expr expr) {
        Checkpoint.tick();
        return switch (expr) {
            case Call call -> call.arguments();
            case Subquery subquery -> subquery.operands();
            case ColumnRef _, Expr.OuterRef _, Literal _ -> List.of();
        };
    }

    public static boolean anyMatch(Expr expr, Predicate<Expr> test) {
        if (test.test(expr)) {
            return true;
        }
        for (Expr child : children(expr)) {
            if (anyMatch(child, test)) {
                return true;
            }
        }
        return false;
    }

    /** Visits parents before their children. */
    public static void forEach(Expr expr, Consumer<Expr> visitor) {
        visitor.accept(expr);
        for (Expr child : children(expr)) {
            forEach(child, visitor);
        }
    }

    /** The input columns that it reads, in order of first use. */
    public static Set<Column> columns(Expr expr) {
        var columns = new LinkedHashSet<Column>();
        forEach(expr, part -> {
            if (part instanceof ColumnRef(Column column)) {
                columns.add(column);
            }
        });
        return columns;
    }

    public static boolean canFail(Expr expr) {
        return anyMatch(
                expr,
                part -> part instanceof Subquery
                        || (part instanceof Call call
                                && Operations.function(call.operation()) != null
                                && Operations.canFail(call.operation(), call.site())));
    }

    public static boolean isVolatile(Expr expr) {
        return anyMatch(expr, part -> part instanceof Call call && Operations.isVolatile(call.operation()));
    }

    /** As {@link #isVolatile}, but it does look inside subqueries. */
    public static boolean isVolatileAnywhere(Expr expr) {
        return isVolatile(expr)
                || anyMatch(expr, part -> part instanceof Subquery subquery && Nodes.isVolatile(subquery.query()));
    }

    /** Whether it may be computed on any rows, any number of times. */
    public static boolean isSafe(Expr expr) {
        return !canFail(expr) && !isVolatile(expr);
    }

    /** Returns {@code expr} itself if no child changes. */
    public static Expr mapChildren(Expr expr, UnaryOperator<Expr> mapper) {
        List<Expr> children = children(expr);
        List<Expr> mapped = Rewrites.map(children, mapper);
        if (Rewrites.same(children, mapped)) {
            return expr;
        }
        return switch (expr) {
            case Call call -> new Call(call.operation(), mapped, call.type());
            case Subquery sub -> new Subquery(sub.form(), sub.correlation(), sub.query(), mapped, sub.comparison());
            case ColumnRef _, Expr.OuterRef _, Literal _ -> expr;
        };
    }

    /** Applies {@code rule} to every part, children first. */
    public static Expr transformUp(Expr expr, UnaryOperator<Expr> rule) {
        return rule.apply(mapChildren(expr, child -> transformUp(child, rule)));
    }

    public static Expr substitute(Expr expr, Map<Column, ? extends Expr> replacements) {
        return transformUp(expr, part -> {
            Expr replacement = part instanceof ColumnRef(Column column) ? replacements.get(column) : null;
            return replacement == null ? part : replacement;
        });
    }

    /** Binds an expression without outer references or subqueries to the positions of its columns. */
    public static BoundExpr bind(Expr expr, ToIntFunction<Column> positions) {
        return switch (expr) {
            case ColumnRef(Column column) ->
                new BoundExpr.Input(positions.applyAsInt(column), column.name(), column.type());
            case Literal(Scalar value) -> new BoundExpr.Constant(value);
            case Call(Operation operation, List<Expr> arguments, DataType type) ->
                new BoundExpr.Call(
                        operation,
                        arguments.stream().map(each -> bind(each, positions)).toList(),
                        type);
            case Expr.OuterRef _, Subquery _ -> throw new IllegalArgumentException("Not decorrelated: " + expr);
        };
    }
}
