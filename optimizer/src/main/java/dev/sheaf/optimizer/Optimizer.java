package dev.sheaf.optimizer;

import dev.sheaf.logical.plan.Plan;
import dev.sheaf.optimizer.decorrelate.Decorrelation;
import dev.sheaf.optimizer.joinorder.ReorderJoins;
import dev.sheaf.optimizer.lower.Lowering;
import dev.sheaf.optimizer.rule.AnswerFromStatistics;
import dev.sheaf.optimizer.rule.CorrelateSubtrees;
import dev.sheaf.optimizer.rule.DeriveTransitivePredicates;
import dev.sheaf.optimizer.rule.FlattenUnions;
import dev.sheaf.optimizer.rule.InheritAggregateOrder;
import dev.sheaf.optimizer.rule.InlineAliases;
import dev.sheaf.optimizer.rule.MergeAggregateCalls;
import dev.sheaf.optimizer.rule.MergeProjects;
import dev.sheaf.optimizer.rule.NarrowInputs;
import dev.sheaf.optimizer.rule.PruneColumns;
import dev.sheaf.optimizer.rule.PushDownLimits;
import dev.sheaf.optimizer.rule.PushDownPredicates;
import dev.sheaf.optimizer.rule.PushPredicatesIntoSubtrees;
import dev.sheaf.optimizer.rule.ReadStructFields;
import dev.sheaf.optimizer.rule.RelaxSingleJoins;
import dev.sheaf.optimizer.rule.RemoveEmptyRelations;
import dev.sheaf.optimizer.rule.RemoveUselessSorts;
import dev.sheaf.optimizer.rule.SimplifyExpressions;
import dev.sheaf.optimizer.subtree.InlineSubtrees;
import dev.sheaf.optimizer.subtree.RecursionSteps;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Rewrites a logical plan as a cheaper one that gives the same rows and raises no new error. The result has no
 * subquery, outer reference, dependent join, set operation or DISTINCT aggregate.
 *
 * <p>The passes run once each, in a fixed order, so that planning time stays close to linear in the plan's size.
 */
public final class Optimizer {
    private Optimizer() {}

    public static Plan optimize(Plan plan) {
        return optimize(plan, true);
    }

    /** With {@code useExactStatistics}, what a table knows for certain may stand in for a scan of it. */
    public static Plan optimize(Plan plan, boolean useExactStatistics) {
        Plan rewritten = plan;
        for (UnaryOperator<Plan> pass : passes(useExactStatistics)) {
            rewritten = pass.apply(rewritten);
        }
        return rewritten;
    }

    private static List<UnaryOperator<Plan>> passes(boolean useExactStatistics) {
        return List.of(
                FlattenUnions::apply,
                SimplifyExpressions::apply,
                CorrelateSubtrees::apply,
                InheritAggregateOrder::apply,
                Decorrelation::apply,
                InlineSubtrees::apply,
                // Once before decorrelation drops sorts, and again for those that inlining has brought near.
                InheritAggregateOrder::apply,
                MergeAggregateCalls::apply,
                Lowering::apply,
                ReadStructFields::apply,
                InlineAliases::apply,
                SimplifyExpressions::apply,
                RelaxSingleJoins::apply,
                PushDownPredicates::apply,
                DeriveTransitivePredicates::apply,
                PushPredicatesIntoSubtrees::apply,
                RemoveEmptyRelations::apply,
                RemoveUselessSorts::apply,
                PruneColumns::apply,
                useExactStatistics ? AnswerFromStatistics::apply : UnaryOperator.identity(),
                ReorderJoins::apply,
                PruneColumns::apply,
                PushDownLimits::apply,
                MergeProjects::apply,
                NarrowInputs::apply,
                plan -> RecursionSteps.apply(plan, step -> optimize(step, useExactStatistics)));
    }
}
