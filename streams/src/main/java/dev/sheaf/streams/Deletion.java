package dev.sheaf.streams;

import dev.sheaf.exec.function.Ranking;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Nodes;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.plan.Projections;
import dev.sheaf.logical.plan.WindowCall;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * One DELETE from rows that the stream keeps itself. It numbers the rows that were there when it began, and notes which of
 * them the statement's query picks. The segments must stay as they are meanwhile. For one thread.
 */
final class Deletion {
    private final List<Part> parts = new ArrayList<>();
    private final Map<Segment, BitSet> picked = new LinkedHashMap<>();

    /** The segments that make one table. {@code rows} has the stream's columns, and then each row's place, from 1. */
    record Part(PlanNode rows, NavigableMap<Long, Segment> byFirstPlace) {}

    Deletion(Layout layout, OwnRows raw, List<Segment> segments) {
        for (List<Segment> group : raw.grouped(segments)) {
            var byFirstPlace = new TreeMap<Long, Segment>();
            long rows = 0;
            for (Segment segment : group) {
                byFirstPlace.put(rows + 1, segment);
                rows += raw.rowCount(segment);
            }
            var place = new WindowCall(Column.fresh("place", DataType.BIGINT), Ranking.ROW_NUMBER);
            parts.add(new Part(
                    new PlanNode.Window(layout.read(raw.tables(group)), List.of(), List.of(), List.of(place)),
                    byFirstPlace));
        }
    }

    List<Part> parts() {
        return parts;
    }

    /** A bound DELETE, with {@code rows} in the place of the stream's {@linkplain EstimatedRows#withRowIds stand-in}. */
    static Plan over(PlanNode rows, Plan delete) {
        Plan.Root root = delete.roots().getFirst();
        PlanNode node = Nodes.transformUp(
                root.node(),
                each -> each instanceof PlanNode.Scan scan && scan.table() instanceof EstimatedRows
                        ? Projections.rename(rows, scan.columns())
                        : each);
        return new Plan(delete.subtrees(), List.of(new Plan.Root(node, root.names())));
    }

    void pick(Part part, Vector places, Selection rows) {
        long[] values = Kernels.longs(places.base());
        for (int i = 0; i < rows.count(); i++) {
            long place = values[places.ids()[rows.rows()[i]]];
            Map.Entry<Long, Segment> first = Objects.requireNonNull(part.byFirstPlace.floorEntry(place));
            picked.computeIfAbsent(first.getValue(), _ -> new BitSet()).set(Math.toIntExact(place - first.getKey()));
        }
    }

    /** By their positions in their segments. */
    Map<Segment, BitSet> picked() {
        return picked;
    }

    long count() {
        return picked.values().stream().mapToLong(BitSet::cardinality).sum();
    }
}
