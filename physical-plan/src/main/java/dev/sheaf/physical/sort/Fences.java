package dev.sheaf.physical.sort;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.RowComparator;
import dev.sheaf.exec.sort.RowSorter;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.spill.RunReader;
import dev.sheaf.physical.spill.SpillRun;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first key of every block of some sorted runs. They divide the keys into ranges of about equal size, and tell which
 * blocks of a run may hold a range's rows. One thread at a time adds them; then any number read.
 */
final class Fences {
    /** They are given up rather than take more than one part in this many of the budget. */
    private static final int PARTS_OF_BUDGET = 64;

    /** A fence, or the lack of one below the first range and above the last. */
    private static final int NONE = -1;

    private final List<SortColumn> keys;
    private final List<SortColumn> ownKeys;
    private final MemoryReservation memory;
    private final List<Integer> firstOfRun = new ArrayList<>();
    private @Nullable RowBuffer fences;

    Fences(List<SortColumn> keys, MemoryReservation memory) {
        this.keys = keys;
        this.ownKeys =
                IntStream.range(0, keys.size()).mapToObj(i -> keys.get(i).at(i)).toList();
        this.memory = memory;
        this.fences = keys.isEmpty()
                ? null
                : new RowBuffer(keys.stream().map(SortColumn::type).toList(), 0, memory);
    }

    /** Adds those of the next run, whose blocks begin with {@code firstRows} of {@code rows}. */
    void add(RowBuffer rows, int[] firstRows) {
        RowBuffer kept = fences;
        if (kept == null) {
            return;
        }
        firstOfRun.add(kept.size());
        boolean fits = SortedRows.push(rows, firstRows, firstRows.length, batch -> {
            var fence = new Batch(SortColumn.columnsOf(keys, batch.columns()), batch.rows());
            if (2 * (memory.held() + fence.textBytes()) > memory.budgetLimit() / PARTS_OF_BUDGET) {
                return false;
            }
            kept.append(fence.columns(), fence.rows());
            return true;
        });
        if (!fits) {
            fences = null;
            memory.close();
        }
    }

    /** Consecutive ranges of about {@code blocks} blocks each, or none if there are no fences. */
    List<Range> divide(int blocks) {
        if (fences == null) {
            return List.of();
        }
        int[] order = RowSorter.sorted(fences, ownKeys, memory);
        var comparator = new RowComparator(fences, ownKeys);
        var ranges = new ArrayList<Range>();
        int lower = NONE;
        for (int at = blocks; at < order.length; at += blocks) {
            if (lower == NONE || comparator.compare(lower, order[at]) != 0) {
                ranges.add(new Range(fences, lower, order[at]));
                lower = order[at];
            }
        }
        ranges.add(new Range(fences, lower, NONE));
        return ranges;
    }

    /** The keys from one fence to before another. */
    final class Range {
        private final RowBuffer all;
        private final int lower;
        private final int upper;

        private Range(RowBuffer all, int lower, int upper) {
            this.all = all;
            this.lower = lower;
            this.upper = upper;
        }

        /** Reads those rows of {@code run}, which was added as number {@code number}. */
        RunMerger.Blocks read(SpillRun run, int number, MemoryReservation account) {
            int first = firstOfRun.get(number);
            var comparator = new RowComparator(all, ownKeys);
            IntUnaryOperator firstFrom = fence ->
                    RowComparator.firstWhere(0, run.blocks(), block -> comparator.compare(first + block, fence) >= 0);
            RunReader reader = run.read(
                    lower == NONE ? 0 : Math.max(firstFrom.applyAsInt(lower) - 1, 0),
                    upper == NONE ? run.blocks() : firstFrom.applyAsInt(upper),
                    account);
            var kept = new Selection();
            return () -> {
                Batch block = reader.next();
                return block == null ? null : within(block, kept);
            };
        }

        private Batch within(Batch block, Selection kept) {
            var comparator = new RowComparator(
                    index -> block.column(keys.get(index).index()).base(), all::column, ownKeys);
            IntUnaryOperator firstFrom =
                    fence -> RowComparator.firstWhere(0, block.count(), row -> comparator.compare(row, fence) >= 0);
            int from = lower == NONE ? 0 : firstFrom.applyAsInt(lower);
            int to = upper == NONE ? block.count() : firstFrom.applyAsInt(upper);
            return new Batch(block.columns(), kept.setSlice(block.rows(), from, to - from));
        }
    }
}
