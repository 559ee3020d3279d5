package dev.sheaf.sql.bind;

import dev.sheaf.exec.limit.ColumnCount;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.sql.parser.SqlParser.CommonTableContext;
import dev.sheaf.sql.parser.SqlParser.IntersectionContext;
import dev.sheaf.sql.parser.SqlParser.IntersectionTailContext;
import dev.sheaf.sql.parser.SqlParser.OrderByContext;
import dev.sheaf.sql.parser.SqlParser.PivotContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryTermContext;
import dev.sheaf.sql.parser.SqlParser.SelectContext;
import dev.sheaf.sql.parser.SqlParser.UnionTailContext;
import dev.sheaf.sql.parser.SqlParser.UnpivotContext;
import dev.sheaf.sql.parser.SqlParser.ValuesRowContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Binds what surrounds SELECT: WITH, set operations, VALUES, ORDER BY and LIMIT. */
final class QueryBinder {
    private final Environment environment;
    private final Limits limits;

    QueryBinder(Environment environment) {
        this.environment = environment;
        this.limits = environment.binding().limits();
    }

    Plan.Root bind(QueryContext syntax) {
        var body = new QueryBinder(withCommonTables(syntax));
        return limits.nested(present(syntax.orderBy(), syntax.limit(), syntax.offset()), () -> body.bindBody(syntax));
    }

    /** How many of these optional clauses there are. Each makes the plan higher. */
    private static int present(@Nullable ParseTree... clauses) {
        return (int) Arrays.stream(clauses).filter(Objects::nonNull).count();
    }

    private Environment withCommonTables(QueryContext syntax) {
        return withCommonTables(syntax.commonTable(), syntax.RECURSIVE() != null);
    }

    /** Each CTE is bound once, where it is defined, whether it has no reader or many. */
    Environment withCommonTables(List<CommonTableContext> definitions, boolean mayRecurse) {
        Environment extended = environment;
        var defined = new HashSet<String>();
        for (CommonTableContext definition : definitions) {
            Name name = Name.of(definition);
            if (!defined.add(name.lowerCase())) {
                throw Errors.name("The name " + name + " is defined twice in one WITH clause");
            }
            var binder = new QueryBinder(extended);
            boolean recursive =
                    mayRecurse && definition.query() != null && RecursiveTable.reads(definition.query(), name);
            Limits.Measured<Plan.Root> body =
                    limits.measure(() -> recursive ? binder.bindRecursive(definition) : binder.bind(definition));
            List<String> names =
                    FromItem.rename(body.value().names(), Name.textsOf(definition.nameList()), name.text());
            PlanNode node = body.value().node();
            List<Plan.Subtree> subtrees = environment.binding().subtrees();
            extended =
                    extended.withCommonTable(name.text(), subtrees.size(), new Plan.Root(node, names), body.height());
            subtrees.add(new Plan.Subtree(name.text(), node, materialization(definition)));
        }
        return extended;
    }

    private Plan.Root bind(CommonTableContext definition) {
        return definition.query() != null
                ? bind(definition.query())
                : new ListingBinder(environment).bind(definition.listing());
    }

    private Plan.Root bindRecursive(CommonTableContext definition) {
        RecursiveTable.requireForm(definition);
        return limits.underNodes(1, () -> new RecursiveTable(definition, withCommonTables(definition.query())).bind());
    }

    private static Plan.Materialization materialization(CommonTableContext definition) {
        if (definition.MATERIALIZED() == null) {
            return Plan.Materialization.BY_COST;
        }
        return definition.NOT() == null ? Plan.Materialization.ALWAYS : Plan.Materialization.NEVER;
    }

    private Plan.Root bindBody(QueryContext syntax) {
        QueryTermContext only = onlyTerm(syntax);
        Plan.Root sorted = only != null && only.select() != null
                ? select(only.select(), syntax.orderBy())
                : sort(union(syntax.union().intersection(), syntax.union().unionTail()), syntax.orderBy());
        return new LimitBinder(environment).over(sorted, syntax.limit(), syntax.offset());
    }

    /** The query's body, unless that is a set operation. */
    static @Nullable QueryTermContext onlyTerm(QueryContext syntax) {
        IntersectionContext first = syntax.union().intersection();
        return syntax.union().getChildCount() == 1 && first.getChildCount() == 1 ? first.queryTerm() : null;
    }

    private Plan.Root select(SelectContext syntax, @Nullable OrderByContext orderBy) {
        int joins = syntax.from() == null ? 0 : FromBinder.joinCount(syntax.from());
        ParseTree distinct =
                syntax.selectList() == null ? null : syntax.selectList().DISTINCT();
        int clauses = present(distinct, syntax.where, syntax.groupBy(), syntax.having, syntax.qualify);
        Supplier<Plan.Root> binding = () -> new SelectBinder(environment, syntax).bind(orderBy);
        return limits.query(() -> limits.nested(clauses, () -> limits.underNodes(joins, binding)));
    }

    private Plan.Root sort(Plan.Root query, @Nullable OrderByContext orderBy) {
        if (orderBy == null) {
            return query;
        }
        Namespace namespace = FromItem.of("", query).namespace();
        SelectList list = SelectList.of(namespace);
        List<Ordering> keys = list.orderings(orderBy, Scope.of(environment, namespace, Clause.ORDER_OF_RESULT));
        return new Output(list, false, List.of(), keys).over(query.node(), UnaryOperator.identity());
    }

    Plan.Root union(IntersectionContext first, List<UnionTailContext> tails) {
        int runs = (int) IntStream.range(0, tails.size())
                .filter(i -> !continuesRun(tails, i))
                .count();
        return limits.underNodes(runs, () -> combine(intersection(first), tails));
    }

    /** A run of UNIONs of one kind becomes one node, however long it is. */
    private Plan.Root combine(Plan.Root first, List<UnionTailContext> tails) {
        Plan.Root result = first;
        var operands = new ArrayList<Plan.Root>();
        for (int i = 0; i < tails.size(); i++) {
            operands.add(intersection(tails.get(i).intersection()));
            if (i + 1 == tails.size() || !continuesRun(tails, i + 1)) {
                operands.addFirst(result);
                result = combine(tails.get(i), tails.get(i).BY() == null ? operands : alignedByName(operands));
                operands.clear();
            }
        }
        return result;
    }

    private static Plan.Root combine(UnionTailContext operator, List<Plan.Root> operands) {
        List<PlanNode> nodes = operands.stream().map(Plan.Root::node).toList();
        boolean all = operator.ALL() != null;
        if (operator.EXCEPT() != null && operator.BY() != null) {
            throw Errors.unsupported("EXCEPT BY NAME");
        }
        PlanNode node = operator.EXCEPT() != null
                ? Relations.setOperation(PlanNode.SetOperation.Kind.EXCEPT, all, nodes.getFirst(), nodes.getLast())
                : all ? Relations.unionAll(nodes) : Relations.distinct(Relations.unionAll(nodes));
        return new Plan.Root(node, operands.getFirst().names());
    }

    /** Gives each operand the columns of all, in the order of their first appearance, with NULL for those that it lacks. */
    private static List<Plan.Root> alignedByName(List<Plan.Root> operands) {
        var seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = operands.stream()
                .flatMap(operand -> Relations.requireDistinct(operand.names()).stream())
                .filter(seen::add)
                .toList();
        ColumnCount.check(names.size());
        return operands.stream()
                .map(operand -> new Plan.Root(Relations.byName(operand, names), names))
                .toList();
    }

    private static boolean continuesRun(List<UnionTailContext> tails, int index) {
        if (index == 0) {
            return false;
        }
        UnionTailContext previous = tails.get(index - 1);
        UnionTailContext tail = tails.get(index);
        return previous.UNION() != null
                && tail.UNION() != null
                && (previous.ALL() == null) == (tail.ALL() == null)
                && (previous.BY() == null) == (tail.BY() == null);
    }

    private Plan.Root intersection(IntersectionContext syntax) {
        List<IntersectionTailContext> tails = syntax.intersectionTail();
        return limits.underNodes(tails.size(), () -> {
            Plan.Root first = term(syntax.queryTerm());
            PlanNode result = first.node();
            for (IntersectionTailContext tail : tails) {
                PlanNode right = term(tail.queryTerm()).node();
                result =
                        Relations.setOperation(PlanNode.SetOperation.Kind.INTERSECT, tail.ALL() != null, result, right);
            }
            return new Plan.Root(result, first.names());
        });
    }

    private Plan.Root term(QueryTermContext syntax) {
        if (syntax.select() != null) {
            return select(syntax.select(), null);
        }
        PivotContext pivot = syntax.pivot();
        if (pivot != null) {
            return limits.query(() ->
                    new PivotBinder(environment, new FromBinder(environment).bind(pivot.joinedTable())).bind(pivot));
        }
        UnpivotContext unpivot = syntax.unpivot();
        if (unpivot != null) {
            return limits.query(
                    () -> new UnpivotBinder(environment, new FromBinder(environment).bind(unpivot.joinedTable()))
                            .bind(unpivot));
        }
        if (syntax.listing() != null) {
            return new ListingBinder(environment).bind(syntax.listing());
        }
        if (syntax.TABLE() != null) {
            return limits.query(() ->
                    new TableBinder(environment).named(syntax.qualifiedName()).select(List.of()));
        }
        return syntax.values() != null
                ? values(syntax.values().valuesRow())
                : limits.nested(1, () -> bind(syntax.query()));
    }

    Plan.Root values(List<ValuesRowContext> syntax) {
        var expressions = new ExpressionBinder(Scope.of(environment, Namespace.EMPTY, Clause.VALUES));
        List<List<Expr>> rows = syntax.stream()
                .map(row ->
                        limits.query(() -> expressions.bindAll(row.expressions().expression())))
                .toList();
        List<String> names = IntStream.rangeClosed(1, rows.getFirst().size())
                .mapToObj(position -> "column" + position)
                .toList();
        return new Plan.Root(Relations.values(names, rows), names);
    }
}
