package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.WindowCalls;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlParser.CallContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.SortKeyContext;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds a call of an aggregate, and hands it to the query that computes it.
 *
 * <p>That is the nearest query whose columns it reads. In {@code HAVING EXISTS (SELECT 1 FROM ord WHERE total >
 * max(c.credit))} the outer query computes the maximum, and the subquery reads it as an outer reference.
 */
final class AggregateBinder {
    private static final Set<String> PERCENTILES = Set.of("percentile_cont", "percentile_disc");

    private final Scope scope;

    AggregateBinder(Scope scope) {
        this.scope = scope;
    }

    /** The call alone, with its arguments bound in {@code scope}. */
    static AggregateCall call(String name, CallContext syntax, Scope scope) {
        var inside = new ExpressionBinder(scope);
        if (!syntax.nullTreatment().isEmpty()) {
            throw WindowCalls.nullsCannotBeIgnored(name);
        }
        if (syntax.orderBy() != null) {
            throw Errors.unsupported("ORDER BY inside the aggregate " + name);
        }
        if (syntax.STAR() != null && !name.equals("count")) {
            throw Errors.invalid("Only count takes *, and " + name + " does not");
        }
        List<Expr> arguments = syntax.withinGroup() == null && !PERCENTILES.contains(name)
                ? inside.bindAll(CallBinder.arguments(syntax))
                : percentileArguments(name, syntax, inside);
        Expr filter = syntax.filter() == null
                ? Exprs.TRUE
                : inside.bind(syntax.filter().expression());
        return scope.binding().calls().aggregate(name, arguments, syntax.DISTINCT() != null, filter);
    }

    Expr bind(String name, CallContext syntax) {
        AggregateCall call = call(name, syntax, scope.in(Clause.AGGREGATE));
        Correlation outer = outerOwner(call);
        if (outer == null) {
            return add(call, syntax, scope).ref();
        }
        return outer.reference(add(call.mapExpressions(expr -> asSeenBy(outer, expr)), syntax, outer.scope()));
    }

    private static List<Expr> percentileArguments(String name, CallContext syntax, ExpressionBinder inside) {
        if (!PERCENTILES.contains(name)) {
            throw Errors.unsupported("WITHIN GROUP for " + name);
        }
        List<ExpressionContext> fraction = CallBinder.arguments(syntax);
        if (syntax.withinGroup() == null || fraction.size() != 1 || syntax.DISTINCT() != null) {
            throw Errors.invalid(name + " is written " + name + "(fraction) WITHIN GROUP (ORDER BY value)");
        }
        SortKeyContext key = syntax.withinGroup().sortKey();
        Expr descending = key.direction().DESC() != null ? Exprs.TRUE : Exprs.FALSE;
        return List.of(inside.bind(key.expression()), folded(inside.bind(fraction.getFirst())), descending);
    }

    private static Expr folded(Expr expr) {
        return Conversions.isConstant(expr) ? new Expr.Literal(Conversions.evaluate(expr)) : expr;
    }

    private static Column add(AggregateCall call, CallContext syntax, Scope owner) {
        String name = call.function().name();
        if (owner.clause() == Clause.AGGREGATE) {
            throw Errors.invalid("Aggregates cannot be nested, but " + name + " is inside another aggregate");
        }
        if (!owner.clause().allowsAggregates()) {
            throw Errors.invalid("The aggregate " + name + " is not allowed in " + owner.clause());
        }
        return owner.grouping().addAggregate(SelectList.describe(syntax), call);
    }

    /** The nearest outer row that the call reads, or null if it reads this query's columns or none at all. */
    private @Nullable Correlation outerOwner(AggregateCall call) {
        if (scope.environment().outerRows().findAny().isEmpty()) {
            return null;
        }
        var reads = new ColumnReads(scope.binding().subtrees());
        call.arguments().forEach(reads::add);
        reads.add(call.filter());
        if (!reads.inputs().isEmpty()) {
            return null;
        }
        return scope.environment()
                .outerRows()
                .filter(row -> !reads.outer(row.id()).isEmpty())
                .findFirst()
                .orElse(null);
    }

    private static Expr asSeenBy(Correlation owner, Expr argument) {
        return Exprs.transformUp(argument, part -> switch (part) {
            case Expr.Subquery _ -> throw Errors.unsupported("A subquery inside an aggregate of only outer columns");
            case Expr.OuterRef(CorrelationId id, Column column)
            when id.equals(owner.id()) -> {
                if (owner.scope().grouping().isAggregate(column)) {
                    throw Errors.invalid("Aggregates cannot be nested, but " + column + " is inside another aggregate");
                }
                yield column.ref();
            }
            default -> part;
        });
    }
}
