package dev.sheaf.optimizer.rule;

import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.JoinKind.Mark;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.PlanNode.Join;
import dev.sheaf.optimizer.rule.Conjuncts.Split;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The part of {@link PushDownPredicates} that distributes conjuncts over a join's inputs and its condition. */
final class JoinPushdown {
    private final Join join;
    private final Set<Column> leftColumns;
    private final Set<Column> rightColumns;

    private JoinPushdown(Join join) {
        this.join = join;
        this.leftColumns = new HashSet<>(join.left().columns());
        this.rightColumns = new HashSet<>(join.right().columns());
    }

    static PlanNode push(Join join, List<Expr> conjuncts) {
        return new JoinPushdown(join).push(conjuncts);
    }

    private PlanNode push(List<Expr> conjuncts) {
        Split split = switch (join.kind()) {
            case Plain.INNER, Plain.SEMI, Plain.ANTI -> Split.safeOnly(conjuncts, this::readsLeft);
            case Plain.FULL -> new Split(List.of(), conjuncts);
            case Plain.LEFT, Plain.SINGLE -> Split.keepingGuards(conjuncts, this::readsLeft);
            case Mark _ -> Split.keepingGuards(conjuncts, this::readsLeft);
        };
        var leftFiltered =
                new Join(join.kind(), Conjuncts.filter(join.left(), split.below()), join.right(), join.condition());
        JoinStrengthening.Result stronger = JoinStrengthening.under(split.above(), leftFiltered);
        return stronger == null
                ? distribute(leftFiltered.left(), split.above())
                : PushDownPredicates.push(stronger.node(), stronger.conjuncts());
    }

    private PlanNode distribute(PlanNode left, List<Expr> conjuncts) {
        JoinKind kind = join.kind();
        boolean dropsUnmatchedLeft = kind == Plain.INNER || kind == Plain.SEMI;
        Split joining = Split.safeOnly(conjuncts, _ -> kind == Plain.INNER);
        List<Expr> condition = Conjuncts.concat(Exprs.conjuncts(join.condition()), joining.below());
        Split toLeft = Split.safeOnly(condition, each -> dropsUnmatchedLeft && readsLeft(each));
        Split toRight = Split.safeOnly(toLeft.above(), each -> kind != Plain.FULL && readsRight(each));
        List<Expr> remaining = toRight.above();
        if (kind != Plain.FULL) {
            List<Expr> ofLeftRows = Conjuncts.concat(joining.above(), dropsUnmatchedLeft ? remaining : List.of());
            toLeft.below().addAll(ImpliedPredicates.on(left, leftColumns, ofLeftRows));
            toRight.below().addAll(ImpliedPredicates.on(join.right(), rightColumns, remaining));
        }
        var pushed = new Join(
                kind,
                PushDownPredicates.push(left, toLeft.below()),
                PushDownPredicates.push(join.right(), toRight.below()),
                Conjuncts.combine(remaining));
        return Conjuncts.filter(pushed, joining.above());
    }

    private boolean readsLeft(Expr conjunct) {
        return Conjuncts.readsOnly(conjunct, leftColumns);
    }

    private boolean readsRight(Expr conjunct) {
        return Conjuncts.readsOnly(conjunct, rightColumns);
    }
}
