package dev.sheaf.substrait.read;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.CrossRel;
import io.substrait.proto.JoinRel;
import io.substrait.proto.JoinRel.JoinType;
import io.substrait.proto.Rel;
import java.util.List;

/** Reads cross joins, joins and lateral joins. Sheaf has only left joins, so a right one exchanges its inputs. */
record JoinReader(RelationReader relations, Rel rel) {
    DirectOutput cross(CrossRel cross) {
        PlanNode left = relations.read(cross.getLeft());
        return DirectOutput.of(
                new PlanNode.Join(JoinKind.Plain.INNER, left, relations.read(cross.getRight()), Exprs.TRUE));
    }

    DirectOutput join(JoinRel join) {
        PlanNode left = relations.read(join.getLeft());
        PlanNode right = relations.read(join.getRight());
        Expr condition = condition(join, left, right);
        JoinKind kind = kind(join.getType(), condition);
        PlanNode node = isRight(join.getType())
                ? new PlanNode.Join(kind, right, left, matching(kind, condition))
                : new PlanNode.Join(kind, left, right, matching(kind, condition));
        boolean keepsBoth = kind == JoinKind.Plain.LEFT || kind == JoinKind.Plain.SINGLE;
        return filtered(join, keepsBoth ? Projections.select(node, beside(left, right)) : node);
    }

    DirectOutput lateral(JoinRel join) {
        if (Anchors.of(rel) == 0) {
            throw PlanErrors.invalid("a lateral_join has no rel_anchor");
        }
        if (isRight(join.getType()) || join.getType() == JoinType.JOIN_TYPE_OUTER) {
            throw PlanErrors.invalid("a lateral_join cannot be of the type " + join.getType());
        }
        PlanNode left = relations.read(join.getLeft());
        CorrelationId id = CorrelationId.fresh();
        PlanNode right = relations.within(new InputRow(rel, left), id, true).read(join.getRight());
        Expr condition = condition(join, left, right);
        JoinKind kind = kind(join.getType(), condition);
        return filtered(join, new PlanNode.DependentJoin(kind, id, left, right, matching(kind, condition)));
    }

    private Expr condition(JoinRel join, PlanNode left, PlanNode right) {
        return join.hasExpression()
                ? relations.over(new InputRow(rel, beside(left, right))).condition(join.getExpression())
                : Exprs.TRUE;
    }

    private DirectOutput filtered(JoinRel join, PlanNode node) {
        return DirectOutput.of(join.hasPostJoinFilter() ? relations.filter(rel, node, join.getPostJoinFilter()) : node);
    }

    private static List<Column> beside(PlanNode left, PlanNode right) {
        return JoinKind.Plain.INNER.columns(left.columns(), right.columns());
    }

    private static boolean isRight(JoinType type) {
        return type.name().startsWith("JOIN_TYPE_RIGHT");
    }

    /** A mark is NULL where the condition is never true but once NULL, so the mark itself takes the condition. */
    private static Expr matching(JoinKind kind, Expr condition) {
        return kind instanceof JoinKind.Mark ? Exprs.TRUE : condition;
    }

    private static JoinKind kind(JoinType type, Expr condition) {
        return switch (type) {
            case JOIN_TYPE_INNER -> JoinKind.Plain.INNER;
            case JOIN_TYPE_OUTER -> JoinKind.Plain.FULL;
            case JOIN_TYPE_LEFT, JOIN_TYPE_RIGHT -> JoinKind.Plain.LEFT;
            case JOIN_TYPE_LEFT_SEMI, JOIN_TYPE_RIGHT_SEMI -> JoinKind.Plain.SEMI;
            case JOIN_TYPE_LEFT_ANTI, JOIN_TYPE_RIGHT_ANTI -> JoinKind.Plain.ANTI;
            case JOIN_TYPE_LEFT_SINGLE, JOIN_TYPE_RIGHT_SINGLE -> JoinKind.Plain.SINGLE;
            case JOIN_TYPE_LEFT_MARK, JOIN_TYPE_RIGHT_MARK ->
                new JoinKind.Mark(Column.fresh("mark", DataType.BOOLEAN), condition);
            case JOIN_TYPE_UNSPECIFIED, UNRECOGNIZED -> throw PlanErrors.invalid("a join has the type " + type);
        };
    }
}
