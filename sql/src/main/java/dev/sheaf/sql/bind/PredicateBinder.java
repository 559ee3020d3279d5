package dev.sheaf.sql.bind;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.NestedValues;
import dev.sheaf.logical.builder.Operands;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.Subqueries;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.sql.parser.SqlLexer;
import dev.sheaf.sql.parser.SqlParser.ComparisonContext;
import dev.sheaf.sql.parser.SqlParser.ComparisonTailContext;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.MembershipContext;
import dev.sheaf.sql.parser.SqlParser.OperationContext;
import dev.sheaf.sql.parser.SqlParser.ParenthesizedContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.ScalarSubqueryContext;
import dev.sheaf.sql.parser.SqlParser.TestContext;
import dev.sheaf.sql.parser.SqlParser.TestTailContext;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds IS, comparisons, BETWEEN, IN and LIKE, on values, rows and subqueries. */
final class PredicateBinder {
    private final ExpressionBinder expressions;
    private final RowValues rows;
    private final Calls calls;

    PredicateBinder(Scope scope) {
        this.expressions = new ExpressionBinder(scope);
        this.rows = new RowValues(scope);
        this.calls = scope.binding().calls();
    }

    Expr test(TestContext syntax) {
        List<Supplier<Expr>> operand = rows.fields(syntax.comparison());
        for (TestTailContext tail : syntax.testTail()) {
            Expr tested = test(operand, tail);
            Expr result =
                    tail.comparisonTail() == null ? tested : compare(List.of(() -> tested), tail.comparisonTail());
            operand = List.of(() -> result);
        }
        return operand.getFirst().get();
    }

    private Expr test(List<Supplier<Expr>> operand, TestTailContext tail) {
        boolean negated = tail.NOT() != null || tail.NOTNULL() != null;
        if (tail.DISTINCT() != null) {
            Comparison comparison = negated ? Comparison.NOT_DISTINCT : Comparison.DISTINCT;
            return rows.compare(comparison, operand, tail.comparison());
        }
        if (operand.size() > 1) {
            if (tail.TRUE() != null || tail.FALSE() != null || tail.UNKNOWN() != null) {
                throw Errors.invalid("A row is neither TRUE, FALSE nor UNKNOWN");
            }
            return RowValues.testNulls(operand, negated);
        }
        Expr value = operand.getFirst().get();
        Expr result;
        if (tail.TRUE() != null || tail.FALSE() != null) {
            result = Predicates.is(value, tail.TRUE() != null);
        } else if (tail.UNKNOWN() != null) {
            result = Exprs.isNull(Conversions.condition(value, "The operand of IS UNKNOWN"));
        } else {
            result = Exprs.isNull(value);
        }
        return negated ? Exprs.not(result) : result;
    }

    Expr comparison(ComparisonContext syntax) {
        return compare(rows.fields(syntax.membership()), syntax.comparisonTail());
    }

    private Expr compare(List<Supplier<Expr>> left, ComparisonTailContext tail) {
        Comparison comparison = switch (tail.operator.getType()) {
            case SqlLexer.EQUAL -> Comparison.EQUAL;
            case SqlLexer.NOT_EQUAL -> Comparison.NOT_EQUAL;
            case SqlLexer.LESS -> Comparison.LESS;
            case SqlLexer.LESS_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
            case SqlLexer.GREATER -> Comparison.GREATER;
            default -> Comparison.GREATER_OR_EQUAL;
        };
        if (tail.query() != null) {
            return quantified(left, comparison, tail.ALL() != null, tail.query());
        }
        if (tail.expression() != null) {
            return overList(left, comparison, tail);
        }
        if (tail.NOT().isEmpty()) {
            return rows.compare(comparison, left, tail.membership());
        }
        requireLast(tail);
        Expr right = expressions.bind(tail.membership());
        for (int i = tail.NOT().size(); i > 0; i--) {
            right = Predicates.not(right);
        }
        Expr negated = right;
        return Predicates.compareRows(comparison, left, List.of(() -> negated));
    }

    /** NOT binds more loosely than IS, so it would take in a test that the grammar puts outside it. */
    private static void requireLast(ComparisonTailContext tail) {
        ParserRuleContext test = tail;
        while (!(test instanceof TestContext)) {
            test = test.getParent();
        }
        if (!test.stop.equals(tail.stop)) {
            throw Errors.unsupported("Without parentheses, IS after a comparison with NOT");
        }
    }

    /** ALL is the negation of ANY with the opposite comparison. */
    private Expr overList(List<Supplier<Expr>> left, Comparison comparison, ComparisonTailContext tail) {
        if (left.size() > 1) {
            throw Errors.unsupported("Comparing a row with the elements of a list");
        }
        boolean all = tail.ALL() != null;
        Expr any = new NestedValues(calls)
                .any(
                        left.getFirst().get(),
                        all ? comparison.negate() : comparison,
                        expressions.bind(tail.expression()));
        return all ? Exprs.not(any) : any;
    }

    private Expr quantified(List<Supplier<Expr>> left, Comparison comparison, boolean all, QueryContext query) {
        List<Expr> operands = left.stream().map(Supplier::get).toList();
        return expressions.subquery(
                query,
                (correlation, node) -> all
                        ? Subqueries.all(operands, comparison, correlation, rows.spread(node, left.size()))
                        : Subqueries.any(operands, comparison, correlation, rows.spread(node, left.size())));
    }

    Expr membership(MembershipContext syntax) {
        Expr result;
        if (syntax.IN() != null) {
            result = in(syntax);
        } else if (syntax.BETWEEN() != null) {
            result = Operands.in(operands -> between(syntax, operands));
        } else if (syntax.GLOB() != null) {
            result = ShortPredicates.glob(
                    calls, expressions.bind(syntax.operation(0)), expressions.bind(syntax.operation(1)));
        } else if (syntax.OVERLAPS() != null) {
            result =
                    ShortPredicates.overlaps(calls, rows.fields(syntax.operation(0)), rows.fields(syntax.operation(1)));
        } else if (syntax.SIMILAR() != null) {
            result = calls.scalar("similar_to", expressions.bindAll(syntax.operation()));
        } else {
            result = calls.scalar(syntax.LIKE() != null ? "like" : "ilike", expressions.bindAll(syntax.operation()));
        }
        return syntax.NOT() == null ? result : Exprs.not(result);
    }

    private Expr between(MembershipContext syntax, Operands operands) {
        if (RowValues.isRow(syntax.operation(0)) && syntax.SYMMETRIC() == null) {
            List<Supplier<Expr>> row = operands.addAll(rows.fields(syntax.operation(0)));
            return Exprs.and(List.of(
                    rows.compare(Comparison.GREATER_OR_EQUAL, row, syntax.operation(1)),
                    rows.compare(Comparison.LESS_OR_EQUAL, row, syntax.operation(2))));
        }
        Supplier<Expr> operand = operands.add(expressions.repeatable(syntax.operation(0)));
        Supplier<Expr> low = operands.add(expressions.repeatable(syntax.operation(1)));
        Supplier<Expr> high = operands.add(expressions.repeatable(syntax.operation(2)));
        Expr ascending = Predicates.between(operand, low.get(), high.get());
        return syntax.SYMMETRIC() == null
                ? ascending
                : Exprs.or(List.of(ascending, Predicates.between(operand, high.get(), low.get())));
    }

    private Expr in(MembershipContext syntax) {
        OperationContext operand = syntax.operation(0);
        ParserRuleContext set = syntax.operation(1);
        while (set.getChildCount() == 1 && set.getChild(0) instanceof ParserRuleContext only) {
            set = only;
        }
        if (set instanceof ScalarSubqueryContext subquery) {
            return quantified(rows.fields(operand), Comparison.EQUAL, false, subquery.query());
        }
        if (!(set instanceof ParenthesizedContext list)) {
            return ShortPredicates.in(calls, expressions.bind(operand), expressions.bind(syntax.operation(1)));
        }
        List<ExpressionContext> items = list.expressions().expression();
        if (!RowValues.isRow(operand)) {
            return Predicates.in(expressions.repeatable(operand), expressions.bindAll(items));
        }
        return Operands.in(operands -> {
            List<Supplier<Expr>> row = operands.addAll(rows.fields(operand));
            return Exprs.or(items.stream()
                    .map(item -> rows.compare(Comparison.EQUAL, row, item))
                    .toList());
        });
    }
}
