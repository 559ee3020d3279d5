package dev.sheaf.physical.window;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.RankedAggregate;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** A {@link RankedAggregate} over moving frames. The values are sorted once, and a frame then selects among their ranks. */
final class PercentileColumn implements WindowColumn {
    private final RankedAggregate.Picker picker;
    private final Frames frames;
    private final Candidates candidates;
    private final FlatVector values;
    private final DataType type;
    private final int[] rowOfRank;
    private final WaveletMatrix ranks;
    private final FlatVector results;

    /** The frame in hand, as ranges of candidates. */
    private final int[] edges;

    PercentileColumn(RankedAggregate function, WindowSpec call, BoundExpr.Input argument, Partitions input) {
        MemoryReservation memory = input.memory();
        picker = function.picker(call.site());
        frames = new Frames(call.frame(), input);
        edges = new int[2 * frames.pieces()];
        type = argument.type();
        values = input.buffer().column(argument.index());
        results = FlatVector.allocate(call.type(), Batch.CAPACITY, memory);
        var taken = new AggregatedRows(call, input);
        int[] order = input.order();
        candidates = Candidates.where(position -> taken.takes(position) && !values.isNull(order[position]), input);

        int count = candidates.before(input.size());
        int[] rows = memory.ints(count);
        Arrays.setAll(rows, number -> order[candidates.position(number)]);
        rowOfRank = byValue(rows, memory);
        int[] rankOfCandidate = memory.ints(count);
        for (int rank = 0; rank < count; rank++) {
            rankOfCandidate[rowOfRank[rank]] = rank;
            rowOfRank[rank] = rows[rowOfRank[rank]];
        }
        ranks = new WaveletMatrix(rankOfCandidate, memory);
    }

    /** The indexes of {@code rows}, in the order of their values. */
    private int[] byValue(int[] rows, MemoryReservation memory) {
        int[] indexes = memory.ints(rows.length);
        Arrays.setAll(indexes, index -> index);
        try (MemoryReservation scratch = memory.sibling()) {
            var copy = new RowBuffer(List.of(type), rows.length, scratch);
            for (int from = 0; from < rows.length; from += Batch.CAPACITY) {
                int[] slice = Arrays.copyOfRange(rows, from, Math.min(from + Batch.CAPACITY, rows.length));
                copy.append(new Vector[] {DictionaryVector.view(values, slice)}, Selection.first(slice.length));
            }
            RowSorter.sort(copy, List.of(new SortColumn(0, "value", type, false, false)), indexes, scratch);
        }
        return indexes;
    }

    @Override
    public Vector compute(int first, int count) {
        frames.locate(first, count);
        results.reset();
        IntFunction<Scalar> valueAt = place -> values.get(rowOfRank[ranks.select(edges.clone(), place)], type);
        for (int row = 0; row < count; row++) {
            int size = 0;
            for (int piece = 0; piece < frames.pieces(); piece++) {
                edges[2 * piece] = candidates.before(frames.from(piece, row));
                edges[2 * piece + 1] = candidates.before(frames.to(piece, row));
                size += edges[2 * piece + 1] - edges[2 * piece];
            }
            if (size == 0) {
                results.setNull(row);
            } else {
                results.set(row, picker.pick(size, valueAt));
            }
        }
        return results;
    }
}
