package dev.sheaf.logical.builder;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.CorrelationId;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.JoinKind.Plain;
import dev.sheaf.logical.plan.PlanNode;
import java.util.List;

/** A join as front ends write it. */
public enum JoinForm {
    INNER(Plain.INNER),
    LEFT(Plain.LEFT),
    RIGHT(Plain.LEFT),
    FULL(Plain.FULL),
    SEMI(Plain.SEMI),
    ANTI(Plain.ANTI);

    private final Plain kind;

    JoinForm(Plain kind) {
        this.kind = kind;
    }

    public boolean keepsOnlyLeft() {
        return this == SEMI || this == ANTI;
    }

    /** The columns of a right join come with those of {@code right} first. */
    public PlanNode join(PlanNode left, PlanNode right, Expr condition) {
        return this == RIGHT
                ? new PlanNode.Join(kind, right, left, condition)
                : new PlanNode.Join(kind, left, right, condition);
    }

    /** A join in which {@code right} reads the left row, through outer references to {@code correlation}. */
    public PlanNode lateralJoin(CorrelationId correlation, PlanNode left, PlanNode right, Expr condition) {
        if (this == RIGHT || this == FULL) {
            throw new SheafException(ErrorKind.INVALID, "A LATERAL reference cannot reach across a " + this + " JOIN");
        }
        return new PlanNode.DependentJoin(kind, correlation, left, right, condition);
    }

    /**
     * The one column that USING makes of two. The side that is never padded with NULL stands for both, so that {@code
     * k} and {@code a.k} are one key.
     */
    public Expr merge(Column left, Column right) {
        return switch (this) {
            case INNER, LEFT, SEMI, ANTI -> left.ref();
            case RIGHT -> right.ref();
            case FULL -> Choices.coalesce(List.of(left.ref(), right.ref()));
        };
    }
}
