package dev.sheaf.physical.window;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFunction;
import dev.sheaf.exec.function.aggregate.SortedAggregate;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;

/**
 * Any aggregate over any frame, through a {@link SegmentTree}. Three things make the usual frames cheap:
 *
 * <ul>
 *   <li>A frame that equals the one before it, as those of peers or of a whole partition do, shares its result.
 *   <li>Frames that each extend the one before, as running frames do, form a <i>chain</i>. A chain is one group of the
 *       accumulator, which is given only the new rows at each link. The chains of a batch advance in step, so that even
 *       one long partition is computed in vectors.
 *   <li>Where no row is in two frames, the tree builds no states.
 * </ul>
 */
final class AggregateColumn implements WindowColumn {
    private static final int LINKS_PER_CHAIN = 32;

    /** Bounds the rows that the frames of one accumulator hold between them, if its states keep their rows. */
    private static final long ROWS_KEPT = 1 << 20;

    /** Under a small memory limit, there is one such row for this many of its bytes. */
    private static final long LIMIT_BYTES_PER_ROW_KEPT = 256;

    private final AggregateFunction function;
    private final CallSite call;
    private final MemoryReservation memory;
    private final Frames frames;
    private final SegmentTree tree;
    private final SegmentTree.Ranges ranges = new SegmentTree.Ranges();

    /** The rows of the batch whose frame differs from the one before. Each is a link. */
    private final int[] links = new int[Batch.CAPACITY];

    /** Chain {@code c} is the links from {@code chainStarts[c]} to before {@code chainStarts[c + 1]}. */
    private final int[] chainStarts = new int[Batch.CAPACITY + 1];

    private final int[] advancing = new int[Batch.CAPACITY];

    /** For each row, where its value is in {@link #results}. */
    private final int[] slots = new int[Batch.CAPACITY];

    private final FlatVector written;
    private FlatVector results;
    private FlatVector earlierResults;
    private int resultCount;
    private int lastFrom = -1;
    private int lastTo = -1;
    private int lastSlot;

    AggregateColumn(WindowFunction.Aggregation aggregation, WindowSpec spec, Partitions input) {
        WindowFrame frame = spec.frame();
        boolean sortsOutRepeats = aggregation.distinct() && !frame.isPrefix();
        function = sortsOutRepeats
                ? SortedAggregate.ofDistinctRows(aggregation.function(), spec.site())
                : aggregation.function();
        call = spec.site();
        memory = input.memory();
        frames = new Frames(frame, input);
        var rows = new AggregatedRows(spec, input);
        if (aggregation.distinct() && !sortsOutRepeats) {
            rows.skipRepeats(spec);
        }

        tree = new SegmentTree(function, call, rows, !input.isWhole(frame) && !function.keepsValues(), input);
        written = FlatVector.allocate(spec.type(), Batch.CAPACITY, memory);
        results = FlatVector.allocate(spec.type(), Batch.CAPACITY, memory);
        earlierResults = FlatVector.allocate(spec.type(), Batch.CAPACITY, memory);
    }

    @Override
    public Vector compute(int first, int count) {
        frames.locate(first, count);
        beginResults();
        int chains = formChains(count);
        for (int from = 0, to; from < chains; from = to) {
            to = endOfRound(from, chains);
            computeChains(from, to);
        }
        for (int row = 1; row < count; row++) {
            slots[row] = slots[row] < 0 ? slots[row - 1] : slots[row];
        }
        lastSlot = slots[count - 1];
        return DictionaryVector.view(results, slots);
    }

    /** Starts with the previous batch's last result, if this batch goes on with the same frame. */
    private void beginResults() {
        FlatVector previous = results;
        results = earlierResults;
        earlierResults = previous;
        results.reset();
        resultCount = 0;
        Arrays.fill(slots, -1);
        if (continuesLastFrame(0) && frames.to(0, 0) == lastTo) {
            results.append(DictionaryVector.view(previous, new int[] {lastSlot}), Selection.first(1), 0);
            slots[0] = resultCount++;
        }
    }

    private boolean continuesLastFrame(int row) {
        return frames.pieces() == 1 && frames.from(0, row) == lastFrom && frames.to(0, row) >= lastTo;
    }

    private int formChains(int count) {
        int linkCount = 0;
        int chains = 0;
        for (int row = 0; row < count; row++) {
            boolean continues = continuesLastFrame(row);
            if (continues && frames.to(0, row) == lastTo) {
                continue;
            }
            if (!continues || chains == 0 || linkCount - chainStarts[chains - 1] == LINKS_PER_CHAIN) {
                chainStarts[chains++] = linkCount;
            }
            links[linkCount++] = row;
            lastFrom = frames.from(0, row);
            lastTo = frames.to(0, row);
        }
        chainStarts[chains] = linkCount;
        return chains;
    }

    /** The end of the chains from {@code first} that one accumulator can take. */
    private int endOfRound(int first, int chains) {
        if (!function.keepsValues()) {
            return chains;
        }
        long most = Math.clamp(memory.budgetLimit() / LIMIT_BYTES_PER_ROW_KEPT, 1, ROWS_KEPT);
        int end = first;
        for (long kept = 0; end < chains && kept < most; end++) {
            int widest = links[chainStarts[end + 1] - 1];
            kept += frames.to(frames.pieces() - 1, widest) - frames.from(0, widest);
        }
        return end;
    }

    private void computeChains(int first, int end) {
        try (MemoryReservation scratch = memory.sibling()) {
            Accumulator accumulator = function.accumulator(call, scratch);
            int count = end - first;
            accumulator.ensureGroups(count);
            Arrays.setAll(advancing, group -> group);
            for (int step = 0; count > 0; step++) {
                advance(accumulator, first, step, count);
                int kept = 0;
                for (int i = 0; i < count; i++) {
                    int chain = first + advancing[i];
                    slots[links[chainStarts[chain] + step]] = resultCount++;
                    advancing[kept] = advancing[i];
                    kept += chainStarts[chain] + step + 1 < chainStarts[chain + 1] ? 1 : 0;
                }
                count = kept;
            }
        }
    }

    /** Brings the first {@code count} groups of {@link #advancing} to link {@code step}, and appends their results. */
    private void advance(Accumulator accumulator, int firstChain, int step, int count) {
        for (int piece = 0; piece < frames.pieces(); piece++) {
            for (int i = 0; i < count; i++) {
                int link = chainStarts[firstChain + advancing[i]] + step;
                int from = step == 0 ? frames.from(piece, links[link]) : frames.to(piece, links[link - 1]);
                ranges.add(advancing[i], from, frames.to(piece, links[link]));
            }
            tree.drain(ranges, accumulator);
        }
        written.reset();
        accumulator.writeResults(advancing, count, written);
        results.append(written, Selection.first(count), resultCount);
    }
}
