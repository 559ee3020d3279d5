package dev.sheaf.optimizer.joinorder;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.JoinKind;
import dev.sheaf.logical.plan.PlanNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Relations and the predicates between them, in no order. A set of relations is a {@code long} with one bit for each.
 *
 * @param classes sets of columns, one to a relation, that are all equal; any two may serve as a join's key
 * @param finalConjuncts to be tested in order on the complete join, since they can fail or are volatile
 */
record JoinGraph(
        List<Input> inputs, List<EqualColumns> classes, List<Condition> conditions, List<Expr> finalConjuncts) {
    /** A relation. It takes part in inner joins, unless it has an attachment. */
    record Input(PlanNode node, @Nullable Attachment attachment) {}

    /**
     * Makes a relation the right side of a semi, anti, mark or left join. Such a join treats each left row by itself,
     * so it may be applied to any join of other relations that includes those it {@code requires}.
     */
    record Attachment(JoinKind kind, Expr condition, long requires) {}

    record Member(Column column, int relation) {}

    record EqualColumns(List<Member> members, long relations) {
        static EqualColumns of(List<Member> members) {
            long relations = 0;
            for (Member member : members) {
                relations |= setOf(member.relation());
            }
            return new EqualColumns(members, relations);
        }

        boolean spans(long left, long right) {
            return (relations & left) != 0 && (relations & right) != 0;
        }

        List<Member> within(long set) {
            var within = new ArrayList<Member>();
            for (Member member : members) {
                if (contains(set, setOf(member.relation()))) {
                    within.add(member);
                }
            }
            return within;
        }
    }

    /** A conjunct that is applied as soon as all its {@code relations} are joined. */
    record Condition(Expr conjunct, long relations) {}

    static long setOf(int relation) {
        return 1L << relation;
    }

    static boolean contains(long set, long subset) {
        return (subset & ~set) == 0;
    }

    /** The attachment of a set that is one such relation and nothing else. */
    @Nullable
    Attachment attachmentOf(long set) {
        return Long.bitCount(set) == 1
                ? inputs.get(Long.numberOfTrailingZeros(set)).attachment()
                : null;
    }

    /** Whether {@code right} may be joined to {@code left} at all. */
    boolean canJoin(long left, long right) {
        Attachment attachment = attachmentOf(right);
        return attachmentOf(left) == null && (attachment == null || contains(left, attachment.requires()));
    }

    /** Whether joining them is no cross product. */
    boolean connects(long left, long right) {
        if (attachmentOf(right) != null) {
            return true;
        }
        for (EqualColumns equal : classes) {
            if (equal.spans(left, right)) {
                return true;
            }
        }
        return !conjunctsBetween(left, right).isEmpty();
    }

    /** The conditions that become ready when the two sets are joined. */
    List<Expr> conjunctsBetween(long left, long right) {
        var ready = new ArrayList<Expr>();
        for (Condition condition : conditions) {
            long relations = condition.relations();
            boolean appliedOnRight = contains(right, relations) && attachmentOf(right) == null;
            if (contains(left | right, relations) && !contains(left, relations) && !appliedOnRight) {
                ready.add(condition.conjunct());
            }
        }
        return ready;
    }

    /**
     * One equality for each class that both sets have a member of. Where there is a choice, it takes the two relations
     * that have most classes in common, which keeps a composite key together, and then the {@code preferred} ones.
     */
    List<Expr> equalitiesBetween(long left, long right, long preferred) {
        var equalities = new ArrayList<Expr>();
        for (EqualColumns equal : classes) {
            if (equal.spans(left, right)) {
                equalities.add(bestEquality(equal.within(left), equal.within(right), preferred));
            }
        }
        return equalities;
    }

    private Expr bestEquality(List<Member> left, List<Member> right, long preferred) {
        Member bestLeft = left.getFirst();
        Member bestRight = right.getFirst();
        int bestScore = -1;
        for (Member a : left) {
            for (Member b : right) {
                long pair = setOf(a.relation()) | setOf(b.relation());
                int score = 3 * classesSpanning(pair) + Long.bitCount(pair & preferred);
                if (score > bestScore) {
                    bestScore = score;
                    bestLeft = a;
                    bestRight = b;
                }
            }
        }
        return Exprs.compare(
                Comparison.EQUAL, bestLeft.column().ref(), bestRight.column().ref());
    }

    private int classesSpanning(long pair) {
        int count = 0;
        for (EqualColumns equal : classes) {
            count += contains(equal.relations(), pair) ? 1 : 0;
        }
        return count;
    }
}
