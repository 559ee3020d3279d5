package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Calls;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a call of an aggregate, and hands it to the query that computes it.
 *
 * <p>That is the nearest query whose columns it reads. In {@code HAVING EXISTS (SELECT 1 FROM ord WHERE total >
 * max(c.credit))} the outer query computes the maximum, and the subquery reads it as an outer reference.
 */
final class AggregateBinder {
    /** These are always written with WITHIN GROUP, and the next ones may be. */
    private static final Set<String> STANDARD_PERCENTILES = Set.of("percentile_cont", "percentile_disc");

    private static final Set<String> PERCENTILES =
            Set.of("quantile", "quantile_cont", "quantile_disc", "approx_quantile", "approx_percentile_cont");

    /** These give the value of one row, and so may be told to pass over NULLs. */
    static final Set<String> ENDS = Set.of("first", "last", "first_value", "last_value");

    private final Scope scope;

    AggregateBinder(Scope scope) {
        this.scope = scope;
    }

    /** The call alone, with its arguments bound in {@code scope}. */
    static AggregateCall call(String name, CallContext syntax, Scope scope) {
        var inside = new ExpressionBinder(scope);
        if (!syntax.nullTreatment().isEmpty() && !ENDS.contains(name)) {
            throw WindowCalls.nullsCannotBeIgnored(name);
        }

        if (syntax.STAR() != null && !name.equals("count")) {
            throw Errors.invalid("Only count takes *, and " + name + " does not");
        }
        if (syntax.withinGroup() != null && syntax.orderBy() != null) {
            throw Errors.invalid("The aggregate " + name + " cannot have both ORDER BY and WITHIN GROUP");
        }
        List<Expr> arguments = arguments(name, syntax, scope);
        Expr filter = syntax.filter() == null
                ? Exprs.TRUE
                : inside.bind(syntax.filter().expression());
        if (ignoresNulls(syntax) && !arguments.isEmpty()) {
            Expr value = inside.bind(CallBinder.arguments(syntax).getFirst());
            if (Exprs.isVolatileAnywhere(value)) {
                throw Errors.unsupported("IGNORE NULLS on a volatile argument of an aggregate");
            }
            filter = Exprs.and(List.of(Conversions.condition(filter, "FILTER"), Exprs.not(Exprs.isNull(value))));
        }
        String function = JsonBinder.isAggregate(name) ? "list" : name;
        AggregateCall call = scope.binding().calls().aggregate(function, arguments, syntax.DISTINCT() != null, filter);
        return Calls.ordered(call, orderKeys(name, syntax, inside));
    }

    static boolean ignoresNulls(CallContext syntax) {
        return syntax.nullTreatment().stream().anyMatch(treatment -> treatment.IGNORE() != null);
    }

    private static List<Expr> arguments(String name, CallContext syntax, Scope scope) {
        if (syntax.starOf() != null) {
            return CountedTables.arguments(syntax.starOf(), scope);
        }
        var inside = new ExpressionBinder(scope);
        if (JsonBinder.isAggregate(name)) {
            return List.of(new JsonBinder(scope).collected(name, inside.bindAll(CallBinder.arguments(syntax))));
        }
        if (takesValueFromOrder(name, syntax)) {
            return percentileArguments(name, syntax, inside);
        }
        if (name.equals("mode") && syntax.withinGroup() != null && syntax.expressions() == null) {
            return List.of(Ordering.bind(syntax.withinGroup().sortKey(), inside).value());
        }
        List<Expr> bound = inside.bindAll(CallBinder.arguments(syntax));
        // A separator or a fraction must be a literal by the time that the function is resolved.
        return IntStream.range(0, bound.size())
                .mapToObj(i -> i == 0 ? bound.get(i) : folded(bound.get(i)))
                .toList();
    }

    private static boolean takesValueFromOrder(String name, CallContext syntax) {
        return STANDARD_PERCENTILES.contains(name)
                || (syntax.withinGroup() != null
                        && PERCENTILES.contains(name)
                        && CallBinder.arguments(syntax).size() < 2);
    }

    private static List<Calls.OrderKey> orderKeys(String name, CallContext syntax, ExpressionBinder inside) {
        List<SortKeyContext> keys = List.of();
        if (syntax.orderBy() != null) {
            if (syntax.orderBy().ALL() != null) {
                throw Errors.unsupported("ORDER BY ALL inside an aggregate");
            }
            keys = syntax.orderBy().sortKey();
        } else if (syntax.withinGroup() != null && !takesValueFromOrder(name, syntax)) {
            keys = List.of(syntax.withinGroup().sortKey());
        }
        return keys.stream()
                .map(key -> Ordering.bind(key, inside))
                .map(key -> new Calls.OrderKey(key.value(), key.descending(), key.nullsFirst()))
                .toList();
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

        List<ExpressionContext> fraction = CallBinder.arguments(syntax);
        if (syntax.withinGroup() == null || fraction.size() != 1 || syntax.DISTINCT() != null) {
            throw Errors.invalid(name + " is written " + name + "(fraction) WITHIN GROUP (ORDER BY value)");
        }
        Ordering key = Ordering.bind(syntax.withinGroup().sortKey(), inside);
        Expr descending = key.descending() ? Exprs.TRUE : Exprs.FALSE;
        return List.of(key.value(), folded(inside.bind(fraction.getFirst())), descending);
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
