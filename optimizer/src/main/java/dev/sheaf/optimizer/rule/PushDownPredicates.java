package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Aggregate;
import dev.sheaf.logical.plan.PlanNode.DependentJoin;
import dev.sheaf.logical.plan.PlanNode.Expand;
import dev.sheaf.logical.plan.PlanNode.Filter;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.logical.plan.PlanNode.Limit;
import dev.sheaf.logical.plan.PlanNode.Project;
import dev.sheaf.logical.plan.PlanNode.Recursion;
import dev.sheaf.logical.plan.PlanNode.Reference;
import dev.sheaf.logical.plan.PlanNode.Scan;
import dev.sheaf.logical.plan.PlanNode.SetOperation;
import dev.sheaf.logical.plan.PlanNode.Sort;
import dev.sheaf.logical.plan.PlanNode.Transform;
import dev.sheaf.logical.plan.PlanNode.Union;
import dev.sheaf.logical.plan.PlanNode.Unnest;
import dev.sheaf.logical.plan.PlanNode.Values;
import dev.sheaf.logical.plan.PlanNode.Window;
import dev.sheaf.optimizer.rule.Conjuncts.Split;
import dev.sheaf.optimizer.simplify.Simplifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves each conjunct of a filter as near to the scans as {@link Conjuncts} allows. None passes a limit or an
 * aggregate without keys, and only those on partition keys pass a window.
 *
 * <p>In {@code WHERE a.id = b.id AND a.n <> 0 AND 10 / a.n > 1}, the first conjunct joins and the second filters
 * {@code a}. The third stays above the join, which may be all that keeps a bad row from it.
 */
public final class PushDownPredicates {
    /** A larger definition costs too much to compute twice. */
    private static final int MAX_INLINED_PARTS = 64;

    /** Keeps a chain of projections that each use a column twice from doubling a predicate at every step. */
    private static final int MAX_GROWTH_PARTS = 1024;

    /** Keeps each filter in a long chain of projections from computing all the steps below it again. */
    private static final int MAX_GROWTH_DEPTH = 12;

    private PushDownPredicates() {}

    public static Plan apply(Plan plan) {
        return plan.mapNodes(top -> push(top, List.of()));
    }

    /** The rows of {@code node} that meet {@code conjuncts}, which are tested in order. */
    static PlanNode push(PlanNode node, List<Expr> conjuncts) {
        return switch (node) {
            case Filter(PlanNode input, Expr predicate) ->
                push(input, Conjuncts.concat(Exprs.conjuncts(predicate), conjuncts));
            case Join join -> JoinPushdown.push(join, conjuncts);
            case Project project -> substituting(project, Definitions.of(project), conjuncts);
            case Expand expand -> substituting(expand, commonDefinitions(expand), conjuncts);
            case Aggregate aggregate -> onKeys(aggregate, aggregate.keys(), conjuncts);
            case Window window -> onKeys(window, window.partitionBy(), conjuncts);
            case Sort sort -> through(sort, Split.keepingGuards(conjuncts, _ -> true));
            case Unnest unnest -> {
                Set<Column> repeated = Set.copyOf(unnest.input().columns());
                yield through(unnest, Split.safeOnly(conjuncts, each -> Conjuncts.readsOnly(each, repeated)));
            }
            case Union union -> intoBranches(union, conjuncts);
            case Scan _, Values _, Reference _, Limit _, Transform _, Recursion _, SetOperation _, DependentJoin _ ->
                through(node, new Split(List.of(), conjuncts));
        };
    }

    private static PlanNode through(PlanNode node, Split split) {
        return Conjuncts.filter(Nodes.mapInputs(node, input -> push(input, split.below())), split.above());
    }

    private static PlanNode onKeys(PlanNode node, List<Column> keys, List<Expr> conjuncts) {
        Set<Column> keySet = Set.copyOf(keys);
        return through(
                node,
                Split.keepingGuards(
                        conjuncts,
                        each -> !keys.isEmpty()
                                && Conjuncts.readsOnly(each, keySet)
                                && Conjuncts.respectsEquality(each)));
    }

    private static PlanNode substituting(PlanNode node, Map<Column, Expr> definitions, List<Expr> conjuncts) {
        Split split = Split.keepingGuards(
                conjuncts,
                each -> Exprs.columns(each).stream().allMatch(column -> canInline(definitions.get(column)))
                        && staysSmall(each, Exprs.substitute(each, definitions)));
        return through(node, new Split(rewrite(split.below(), definitions), split.above()));
    }

    private static boolean staysSmall(Expr conjunct, Expr inlined) {
        return parts(inlined) <= Math.max(parts(conjunct), MAX_GROWTH_PARTS)
                && depth(inlined) <= Math.max(depth(conjunct), MAX_GROWTH_DEPTH);
    }

    private static int depth(Expr expr) {
        int below = 0;
        for (Expr child : Exprs.children(expr)) {
            below = Math.max(below, depth(child));
        }
        return below + 1;
    }

    private static boolean canInline(@Nullable Expr definition) {
        return definition != null && !Exprs.isVolatile(definition) && parts(definition) <= MAX_INLINED_PARTS;
    }

    static int parts(Expr expr) {
        int parts = 1;
        for (Expr child : Exprs.children(expr)) {
            parts += parts(child);
        }
        return parts;
    }

    private static List<Expr> rewrite(List<Expr> conjuncts, Map<Column, Expr> definitions) {
        var rewritten = new ArrayList<Expr>();
        for (Expr conjunct : conjuncts) {
            Expr inlined = Exprs.substitute(conjunct, definitions);
            rewritten.addAll(
                    Exprs.conjuncts(inlined.equals(conjunct) ? conjunct : Simplifier.simplifyCondition(inlined)));
        }
        return rewritten;
    }

    /** The columns that every projection computes alike. */
    private static Map<Column, Expr> commonDefinitions(Expand expand) {
        var definitions = new HashMap<Column, Expr>();
        for (int i = 0; i < expand.columns().size(); i++) {
            int position = i;
            Expr first = expand.projections().getFirst().get(position);
            if (expand.projections().stream()
                    .allMatch(each -> each.get(position).equals(first))) {
                definitions.put(expand.columns().get(position), first);
            }
        }
        return definitions;
    }

    private static PlanNode intoBranches(Union union, List<Expr> conjuncts) {
        Split split = Split.keepingGuards(conjuncts, _ -> true);
        PlanNode filtered = Nodes.mapInputs(
                union,
                input -> push(input, rewrite(split.below(), Definitions.byPosition(union.columns(), input.columns()))));
        return Conjuncts.filter(filtered, split.above());
    }
}
