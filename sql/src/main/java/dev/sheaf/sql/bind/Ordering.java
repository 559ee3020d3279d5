package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.catalog.DefaultNullOrder;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.SortKey;
import dev.sheaf.sql.parser.SqlParser.DirectionContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.KeywordLiteralContext;
import dev.sheaf.sql.parser.SqlParser.NumberLiteralContext;
import dev.sheaf.sql.parser.SqlParser.ParameterContext;
import dev.sheaf.sql.parser.SqlParser.SignedContext;
import dev.sheaf.sql.parser.SqlParser.SortKeyContext;
import dev.sheaf.sql.parser.SqlParser.TextLiteralContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** A sort key that is still an expression. */
record Ordering(Expr value, boolean descending, boolean nullsFirst) {
    static Ordering of(Expr value, DirectionContext direction, Binding binding) {
        boolean descending = direction.DESC() != null;
        DefaultNullOrder chosen = chosen(binding);
        return new Ordering(
                value,
                descending,
                (chosen == null || direction.NULLS() != null)
                        ? putsNullsFirst(direction)
                        : chosen.putsNullsFirst(descending));
    }

    static @Nullable DefaultNullOrder chosen(Binding binding) {
        return DefaultNullOrder.parse(binding.catalog().settings().getOrDefault(DefaultNullOrder.SETTING, ""));
    }

    /** Whatever the session has chosen. */
    static boolean putsNullsFirst(DirectionContext direction) {
        return direction.NULLS() == null ? direction.DESC() != null : direction.FIRST() != null;
    }

    /** A key of a window or an aggregate. There {@code ORDER BY 1} and {@code ORDER BY NULL} are ways to ask for no order. */
    static Ordering bind(SortKeyContext key, ExpressionBinder expressions) {
        if (Syntax.unwrap(key.expression()) instanceof TextLiteralContext) {
            throw sortsNothing(key.expression(), "ORDER BY");
        }
        return of(expressions.bind(key.expression()), key.direction(), expressions.binding());
    }

    /** Refuses a query's key that looks like a name or a position, but is a constant. */
    static void rejectConstant(ExpressionContext key, String clause) {
        ParserRuleContext value = Syntax.unwrap(key);
        if (value instanceof SignedContext signed && signed.type().isEmpty() && signed.collation() == null) {
            value = Syntax.unwrap(signed.selection());
        }
        if (value instanceof TextLiteralContext
                || value instanceof NumberLiteralContext
                || value instanceof KeywordLiteralContext
                || value instanceof ParameterContext) {
            throw sortsNothing(key, clause);
        }
    }

    private static SheafException sortsNothing(ExpressionContext key, String clause) {
        return Errors.invalid(clause + " " + SelectList.describe(key)
                + " is a constant, which tells no rows apart; write a column's name bare or in double quotes");
    }

    /** The keys as columns of {@code projection}. A key that repeats an earlier one decides nothing, and is left out. */
    static List<SortKey> keys(List<Ordering> orderings, Projection projection, UnaryOperator<Expr> restate) {
        var keys = new LinkedHashMap<Column, SortKey>();
        for (Ordering ordering : orderings) {
            Column column = projection.columnFor("sort_key", restate.apply(ordering.value));
            keys.putIfAbsent(column, new SortKey(column, ordering.descending, ordering.nullsFirst));
        }
        return List.copyOf(keys.values());
    }
}
