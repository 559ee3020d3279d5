package dev.sheaf.optimizer;

import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.decorrelate.Decorrelation;
import dev.sheaf.optimizer.joinorder.ReorderJoins;
import dev.sheaf.optimizer.lower.CollateKeys;
import dev.sheaf.optimizer.lower.Lowering;
import dev.sheaf.optimizer.lower.SeparateGroupingSets;
import dev.sheaf.optimizer.rule.AggregateEarly;
import dev.sheaf.optimizer.rule.AnswerFromStatistics;
import dev.sheaf.optimizer.rule.CorrelateSubtrees;
import dev.sheaf.optimizer.rule.DeriveTransitivePredicates;
import dev.sheaf.optimizer.rule.FilterAggregatesByCase;
import dev.sheaf.optimizer.rule.FlattenUnions;
import dev.sheaf.optimizer.rule.FocusTables;
import dev.sheaf.optimizer.rule.InheritOrder;
import dev.sheaf.optimizer.rule.InlineAliases;
import dev.sheaf.optimizer.rule.MergeAggregateCalls;
import dev.sheaf.optimizer.rule.MergeProjects;
import dev.sheaf.optimizer.rule.MergeRangesIntoJoins;
import dev.sheaf.optimizer.rule.NarrowInputs;
import dev.sheaf.optimizer.rule.PruneColumns;
import dev.sheaf.optimizer.rule.PushDownLimits;
import dev.sheaf.optimizer.rule.PushDownPredicates;
import dev.sheaf.optimizer.rule.PushPredicatesIntoSubtrees;
import dev.sheaf.optimizer.rule.RankBeforeFetching;
import dev.sheaf.optimizer.rule.ReadStructFields;
import dev.sheaf.optimizer.rule.RelaxSingleJoins;
import dev.sheaf.optimizer.rule.RemoveEmptyRelations;
import dev.sheaf.optimizer.rule.RemoveUselessSorts;
import dev.sheaf.optimizer.rule.SearchJsonTogether;
import dev.sheaf.optimizer.rule.SimplifyExpressions;
import dev.sheaf.optimizer.rule.SortRejectedNullsLast;
import dev.sheaf.optimizer.rule.WidenShiftedKeys;
import dev.sheaf.optimizer.subtree.InlineSubtrees;
import dev.sheaf.optimizer.subtree.RecursionSteps;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Rewrites a logical plan as a cheaper one that gives the same rows and raises no new error. The result has no
 * subquery, outer reference, dependent join, set operation or DISTINCT aggregate.
 *
 * <p>The passes run once each, in a fixed order, so that planning time stays close to linear in the plan's size.
 */
public final class Optimizer {
    private Optimizer() {}

    /** A pass that is optional only saves work: without it a plan still runs, and gives the same rows. */
    private record Pass(String name, boolean optional, UnaryOperator<Plan> rewrite) {}

    public static Plan optimize(Plan plan) {
        return optimize(plan, true);
    }

    /** With {@code useExactStatistics}, what a table knows for certain may stand in for a scan of it. */
    public static Plan optimize(Plan plan, boolean useExactStatistics) {
        return optimize(plan, useExactStatistics, Set.of());
    }

    /** Leaves out some of the {@link #optionalRules}, so that a test can check that they change no answer. */
    public static Plan optimize(Plan plan, boolean useExactStatistics, Set<String> skippedRules) {
        Plan rewritten = plan;
        for (Pass pass : passes(useExactStatistics, skippedRules)) {
            if (!pass.optional() || !skippedRules.contains(pass.name())) {
                rewritten = pass.rewrite().apply(rewritten);
            }
        }
        return rewritten;
    }

    public static List<String> optionalRules() {
        return passes(true, Set.of()).stream()
                .filter(Pass::optional)
                .map(Pass::name)
                .distinct()
                .toList();
    }

    private static List<Pass> passes(boolean useExactStatistics, Set<String> skippedRules) {
        return List.of(
                required("CollateKeys", CollateKeys::apply),
                optional("FlattenUnions", FlattenUnions::apply),
                optional("SimplifyExpressions", SimplifyExpressions::apply),
                optional("CorrelateSubtrees", CorrelateSubtrees::apply),
                required("InheritOrder", InheritOrder::apply),
                required("Decorrelation", Decorrelation::apply),
                required("InlineSubtrees", InlineSubtrees::apply),
                optional("MergeAggregateCalls", MergeAggregateCalls::apply),
                required("Lowering", Lowering::apply),
                optional("ReadStructFields", ReadStructFields::apply),
                optional("InlineAliases", InlineAliases::apply),
                optional("SimplifyExpressions", SimplifyExpressions::apply),
                optional("FilterAggregatesByCase", FilterAggregatesByCase::apply),
                optional("RelaxSingleJoins", RelaxSingleJoins::apply),
                optional("WidenShiftedKeys", WidenShiftedKeys::apply),
                optional("PushDownPredicates", PushDownPredicates::apply),
                optional("DeriveTransitivePredicates", DeriveTransitivePredicates::apply),
                optional("PushPredicatesIntoSubtrees", PushPredicatesIntoSubtrees::apply),
                optional("RemoveEmptyRelations", RemoveEmptyRelations::apply),
                optional("RemoveUselessSorts", RemoveUselessSorts::apply),
                optional("FocusTables", plan -> FocusTables.apply(plan, useExactStatistics)),
                optional("PruneColumns", PruneColumns::apply),
                optional(
                        "AnswerFromStatistics",
                        useExactStatistics ? AnswerFromStatistics::apply : UnaryOperator.identity()),
                optional("ReorderJoins", ReorderJoins::apply),
                optional("SeparateGroupingSets", SeparateGroupingSets::apply),
                optional("PruneColumns", PruneColumns::apply),
                optional("MergeRangesIntoJoins", MergeRangesIntoJoins::apply),
                optional("AggregateEarly", AggregateEarly::apply),
                optional("PushDownLimits", PushDownLimits::apply),
                optional("MergeProjects", MergeProjects::apply),
                optional("SearchJsonTogether", SearchJsonTogether::apply),
                optional("SortRejectedNullsLast", SortRejectedNullsLast::apply),
                optional("RankBeforeFetching", RankBeforeFetching::apply),
                optional("NarrowInputs", NarrowInputs::apply),
                required(
                        "RecursionSteps",
                        plan -> RecursionSteps.apply(plan, step -> optimize(step, useExactStatistics, skippedRules))));
    }

    private static Pass optional(String name, UnaryOperator<Plan> rewrite) {
        return new Pass(name, true, rewrite);
    }

    private static Pass required(String name, UnaryOperator<Plan> rewrite) {
        return new Pass(name, false, rewrite);
    }
}
