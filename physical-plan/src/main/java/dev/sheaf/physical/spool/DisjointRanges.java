package dev.sheaf.physical.spool;

import dev.sheaf.exec.eval.KeyRange;
import dev.sheaf.exec.eval.RangePartitioner;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Range conditions in the branches of one {@link FilterTree} node that are decided together. When twelve readers ask for
 * a month each, the node's rows are gone through once, and not twelve times.
 */
final class DisjointRanges {
    /** A lookup takes about as long as testing one range fewer than this. */
    static final int FEWEST = 4;

    private final FilterTree.Node parent;
    private final int field;
    private final RangePartitioner partitioner;
    private boolean isPartitioned;

    private record Member(Condition.Static condition, KeyRange range) {}

    private DisjointRanges(FilterTree.Node parent, int field, RangePartitioner partitioner) {
        this.parent = parent;
        this.field = field;
        this.partitioner = partitioner;
    }

    /** Forms as few sets as it can of the ranges among {@code conditions}, and lets the large ones answer for their members. */
    static List<DisjointRanges> take(FilterTree.Node parent, List<Condition> conditions, MemoryReservation memory) {
        var taken = new ArrayList<DisjointRanges>();
        for (List<Member> set : disjointSets(ranges(conditions))) {
            RangePartitioner partitioner = set.size() < FEWEST
                    ? null
                    : RangePartitioner.of(set.stream().map(Member::range).toList(), memory);
            if (partitioner != null) {
                var ranges = new DisjointRanges(parent, set.getFirst().condition().fields[0], partitioner);
                for (int i = 0; i < set.size(); i++) {
                    Condition.Static condition = set.get(i).condition();
                    condition.filter = ranges.filterOf(i, condition.filter);
                }
                taken.add(ranges);
            }
        }
        return taken;
    }

    /** The ranges of bare columns, by their lower ends. */
    private static List<Member> ranges(List<Condition> conditions) {
        var members = new ArrayList<Member>();
        for (Condition condition : conditions) {
            if (condition instanceof Condition.Static test) {
                KeyRange range = KeyRange.of(test.predicate);
                if (range != null
                        && range.operand() instanceof BoundExpr.Input column
                        && column.type().comparesAsInteger()
                        && range.width().signum() >= 0) {
                    members.add(new Member(test, range));
                }
            }
        }
        members.sort(Comparator.comparing(member -> member.range().lowest()));
        return members;
    }

    private static List<List<Member>> disjointSets(List<Member> members) {
        var sets = new ArrayList<List<Member>>();
        for (Member member : members) {
            sets.stream()
                    .filter(set -> set.getLast().range().precedes(member.range()))
                    .findFirst()
                    .ifPresentOrElse(set -> set.add(member), () -> sets.add(new ArrayList<>(List.of(member))));
        }
        return sets;
    }

    void startBatch() {
        isPartitioned = false;
    }

    /** Once another condition of its branch has dropped rows, a range is tested {@code alone}. */
    private RowFilter filterOf(int range, RowFilter alone) {
        return (columns, rows) -> rows.count() == parent.rows.count() && partition(columns, rows)
                ? partitioner.rowsOf(range)
                : alone.select(columns, rows);
    }

    private boolean partition(Vector[] columns, Selection rows) {
        isPartitioned = isPartitioned || partitioner.partition(columns[field], rows);
        return isPartitioned;
    }
}
