package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.builder.SameValue;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.ExpressionContext;
import dev.sheaf.sql.parser.SqlParser.GroupByContext;
import dev.sheaf.sql.parser.SqlParser.OrderByContext;
import dev.sheaf.sql.parser.SqlParser.SelectContext;
import dev.sheaf.sql.parser.SqlParser.SelectListContext;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT. It binds every clause first, since any of them may add an aggregate or a window, and then stacks
 * the nodes: FROM, WHERE, grouping, HAVING, windows, QUALIFY, {@link Output}.
 */
final class SelectBinder {
    private final SelectContext syntax;
    private final FromItem source;
    private final Grouping grouping = new Grouping();
    private final Windows windows;
    private final SelectList list;
    private final Scope scope;

    SelectBinder(Environment environment, SelectContext syntax) {
        this.syntax = syntax;
        FromItem from = syntax.from() == null
                ? new FromItem(Relations.singleRow(), Namespace.EMPTY)
                : new FromBinder(environment).bind(syntax.from());
        this.source = syntax.sample() == null ? from : new SampleBinder(environment, syntax.sample()).over(from);
        this.windows = new Windows(syntax.namedWindow());
        var listScope =
                new Scope(environment, source.namespace(), Clause.SELECT, List.of(), grouping, windows, List.of());
        this.list = syntax.selectList() == null
                ? SelectList.of(source.namespace())
                : SelectList.bind(syntax.selectList(), listScope);
        this.scope = listScope.withAliases(list.aliases());
    }

    /** {@code orderBy} belongs to the enclosing query, but may read the columns of FROM. */
    Plan.Root bind(@Nullable OrderByContext orderBy) {
        Expr where = condition(syntax.where, Clause.WHERE);
        if (syntax.groupBy() != null) {
            bindKeys(syntax.groupBy());
        }
        if (syntax.having != null) {
            grouping.require();
        }
        Expr having = condition(syntax.having, Clause.HAVING);
        Expr qualify = condition(syntax.qualify, Clause.QUALIFY);
        Output output = output(orderBy);
        if (syntax.qualify != null && windows.isEmpty()) {
            throw Errors.invalid("QUALIFY needs a window function, in itself or in the select list");
        }

        // A sort key that points at a volatile output must still be that very expression afterwards.
        var restated = new HashMap<SameValue, Expr>();
        UnaryOperator<Expr> restate = expr -> expr instanceof Expr.Literal
                ? grouping.above(expr, scope)
                : restated.computeIfAbsent(new SameValue(expr), _ -> grouping.above(expr, scope));
        PlanNode node = grouping.over(filter(source.node(), where));
        node = windows.over(filter(node, restate.apply(having)), restate);
        return output.over(filter(node, restate.apply(qualify)), restate);
    }

    /** With COLUMNS it must hold for every column. */
    private Expr condition(@Nullable ExpressionContext expression, Clause clause) {
        if (expression == null) {
            return Exprs.TRUE;
        }
        Scope inside = scope.in(clause);
        List<Expr> terms = ColumnSets.bindEach(expression, inside, () -> inside.bind(expression)).stream()
                .map(term -> Conversions.condition(term, "The argument of " + clause))
                .toList();
        return terms.size() == 1 ? terms.getFirst() : Exprs.and(terms);
    }

    private static PlanNode filter(PlanNode input, Expr predicate) {
        return predicate.equals(Exprs.TRUE) ? input : new PlanNode.Filter(input, predicate);
    }

    private Output output(@Nullable OrderByContext orderBy) {
        Scope keyScope = scope.in(Clause.ORDER_BY);
        SelectListContext head = syntax.selectList();
        List<Expr> distinctOn = head == null || head.ON() == null
                ? List.of()
                : head.expressions().expression().stream()
                        .flatMap(key -> list.resolve(key, "DISTINCT ON", keyScope).stream())
                        .toList();
        boolean distinct = head != null && head.DISTINCT() != null && distinctOn.isEmpty();
        return new Output(list, distinct, distinctOn, list.orderings(orderBy, keyScope));
    }

    private void bindKeys(GroupByContext groupBy) {
        if (groupBy.ALL() != null) {
            list.items().stream()
                    .filter(this::isImplicitKey)
                    .forEach(item -> grouping.addKey(item.name(), item.value()));
            return;
        }
        grouping.require();
        grouping.setSets(new GroupingElements(this::bindKey).sets(groupBy.groupingElement()));
    }

    /** GROUP BY ALL takes the items that vary by row and hold no aggregate or window function. */
    private boolean isImplicitKey(SelectList.Item item) {
        Set<Column> inputs = inputsOf(item.value());
        return (!inputs.isEmpty() || Exprs.isVolatile(item.value()))
                && inputs.stream().noneMatch(this::isComputedAfterGrouping);
    }

    private SameValue bindKey(ExpressionContext key) {
        // Unlike in ORDER BY, a column of FROM hides an output of the same name.
        Name name = Name.ofBare(key);
        boolean isInput = name != null && !source.namespace().find(null, name).isEmpty();
        SelectList.Item item = isInput ? null : list.pointedAt(key, "GROUP BY");
        if (item == null) {
            return grouping.addKey(SelectList.describe(key), list.bindKey(key, scope.in(Clause.GROUP_BY)));
        }
        if (inputsOf(item.value()).stream().anyMatch(this::isComputedAfterGrouping)) {
            throw Errors.invalid(
                    "Cannot group by " + Errors.quote(item.name()) + ", which holds an aggregate or a window function");
        }
        return grouping.addKey(item.name(), item.value());
    }

    private Set<Column> inputsOf(Expr expr) {
        return ColumnReads.inputsOf(expr, scope.binding().subtrees());
    }

    private boolean isComputedAfterGrouping(Column column) {
        return grouping.isAggregate(column) || windows.defines(column);
    }
}
