package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.AggregateCall;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.SubtreeMerger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/**
 * What the expressions of one operator can read, while a {@link PlanBuilder} makes it. The scope collects what they
 * bring along: the subtrees of their subqueries, their aggregates and their windows.
 */
public final class RowScope {
    /** What an operator's expressions may hold besides scalar functions and subqueries. */
    enum Extras {
        NONE,
        AGGREGATES,
        WINDOWS
    }

    private final Outputs outputs;
    private final String operator;
    private final Extras extras;
    private final SubtreeMerger subtrees = new SubtreeMerger();
    private final List<AggregateCall> aggregates = new ArrayList<>();
    private final List<UnaryOperator<PlanNode>> windows = new ArrayList<>();

    /** {@code operator} names it in errors, as in "a filter". */
    RowScope(List<Plan.Subtree> carried, Outputs outputs, String operator, Extras extras) {
        this.outputs = outputs;
        this.operator = operator;
        this.extras = extras;
        carry(carried);
    }

    public List<NamedColumn> columns() {
        return outputs.all();
    }

    /** The column that goes by {@code name} or {@code alias.name}. */
    public Expr column(String name) {
        return outputs.get(name).column().ref();
    }

    /** The column of an earlier builder, which must have reached this operator unchanged. */
    public Expr column(PlanBuilder origin, String name) {
        NamedColumn found = outputs.find(origin.outer(name));
        if (found == null) {
            throw new SheafException(
                    ErrorKind.NAME,
                    "The column \"" + name + "\" of that frame is not in the input of " + operator
                            + ". For a column of an enclosing frame, use outer()");
        }
        return found.column().ref();
    }

    /** A subquery, as {@code form} makes it of a copy of the query whose outer references to these rows are bound. */
    public Expr subquery(PlanBuilder query, BiFunction<CorrelationId, PlanNode, Expr> form) {
        CorrelationId correlation = CorrelationId.fresh();
        return form.apply(correlation, correlate(query, correlation));
    }

    /** A copy of the query in which {@code correlation} binds the outer references to columns of this scope. */
    PlanNode correlate(PlanBuilder query, CorrelationId correlation) {
        Fragment copy = query.fragment().copy();
        var bindings = new HashMap<Expr.OuterRef, Expr>();
        for (Expr.OuterRef handle : copy.freeReferences()) {
            NamedColumn found = outputs.find(handle);
            if (found != null) {
                bindings.put(handle, new Expr.OuterRef(correlation, found.column()));
            }
        }
        return adopt(copy.bind(bindings));
    }

    /** The fragment's node, rebased to read the subtrees of this scope. */
    PlanNode adopt(Fragment fragment) {
        return subtrees.add(fragment.subtrees()).apply(fragment.node());
    }

    public List<Plan.Subtree> subtrees() {
        return subtrees.subtrees();
    }

    /** Takes a list that starts with {@link #subtrees()}, so that no ordinal changes. */
    public void carry(List<Plan.Subtree> extended) {
        var _ = subtrees.add(extended);
    }

    /** Has the operator compute an aggregate, and returns its value. */
    public Expr aggregate(AggregateCall call) {
        String name = call.function().name();
        if (extras != Extras.AGGREGATES) {
            throw invalid("The aggregate " + name + " is not allowed in " + operator + ": use aggregate()");
        }
        var _ = call.mapExpressions(argument -> {
            if (Exprs.columns(argument).stream().anyMatch(column -> outputs.find(column) == null)) {
                throw invalid("Aggregates cannot be nested, but " + name + " holds another aggregate");
            }
            return argument;
        });
        aggregates.add(call);
        return call.column().ref();
    }

    List<AggregateCall> aggregates() {
        return List.copyOf(aggregates);
    }

    /** Has the operator put its input under {@code window}, which adds columns and keeps every row. */
    public void window(UnaryOperator<PlanNode> window) {
        if (extras != Extras.WINDOWS) {
            throw invalid("A window function is not allowed in " + operator + ": compute it in withColumn()");
        }
        windows.add(window);
    }

    boolean hasWindows() {
        return !windows.isEmpty();
    }

    PlanNode underWindows(PlanNode input) {
        PlanNode node = input;
        for (UnaryOperator<PlanNode> window : windows) {
            node = window.apply(node);
        }
        return node;
    }

    private static SheafException invalid(String message) {
        return new SheafException(ErrorKind.INVALID, message);
    }
}
