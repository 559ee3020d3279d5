package dev.sheaf.physical.join;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.hash.RangeIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.Domain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The build side's operands of a join's {@link JoinRange}s, and the {@link RangeIndex} over two of them.
 *
 * <p>Operands are computed for all rows, of which the query might compare only some. One that fails is therefore given up, and
 * the residual raises the error if a pair gets that far.
 */
final class BuildRanges {
    /** Chains that are shorter on average are walked sooner than searched. */
    private static final int MIN_CHAIN = 16;

    private final HashJoinExec join;
    private final CollectedRows build;
    private final int size;
    private final MemoryReservation memory;
    private final Map<BoundExpr, Optional<FlatVector>> operands = new HashMap<>();
    private final List<Limit> limits = new ArrayList<>();
    private @Nullable RangeIndex index;

    /** A range whose build operand is that column of the index. */
    private record Limit(int column, JoinRange range) {}

    BuildRanges(HashJoinExec join, CollectedRows build, MemoryReservation memory) {
        this.join = join;
        this.build = build;
        this.size = build.size();
        this.memory = memory;
    }

    /** At least the memory that {@link #index} takes for a row. */
    static int bytesPerRow(HashJoinExec join) {
        return join.searchesRanges() ? RangeIndex.BYTES_PER_ROW + 2 * Long.BYTES : 0;
    }

    /** The values of the range's probe operand that some build row meets, or null if all may be wanted. */
    @Nullable
    Domain domain(JoinRange range) {
        // A second row is an error, which a probe row has to arrive to raise.
        if (join.mode() == JoinMode.SINGLE && size > 1) {
            return null;
        }
        return operand(range.build())
                .map(values -> KeyDomains.meeting(
                        new JoinIndex.Key(values, range.build().type(), false), range.comparison(), size, memory))
                .orElse(null);
    }

    private Optional<FlatVector> operand(BoundExpr expr) {
        if (expr instanceof BoundExpr.Input input && !build.entries().containsKey(input.index())) {
            return Optional.of(build.rows().column(input.index()));
        }
        return operands.computeIfAbsent(expr, this::compute);
    }

    private Optional<FlatVector> compute(BoundExpr expr) {
        var values = new RowBuffer(List.of(expr.type()), size, memory);
        try (MemoryReservation scratch = memory.child()) {
            var operand = new Operand(expr, scratch);
            build.pushTo(batch -> {
                Vector computed = operand.evaluate(batch.columns(), batch.rows());
                if (computed != null) {
                    values.append(new Vector[] {computed}, batch.rows());
                }
                return true;
            });
        }
        return values.size() < build.size() ? Optional.empty() : Optional.of(values.column(0));
    }

    /** Sorts the chains of {@code chains}, which is filled, if that is worth it. */
    void index(JoinIndex chains) {
        if (!join.searchesRanges() || !chains.hasDuplicates()) {
            return;
        }
        try (MemoryReservation scratch = memory.child()) {
            int[] heads = headsOfRows(chains, scratch);
            List<BoundExpr> columns = haveLongChains(heads, scratch) ? chooseColumns() : List.of();
            if (!columns.isEmpty()) {
                List<RangeIndex.Values> values = IntStream.range(0, columns.size())
                        .mapToObj(i -> values(columns.get(i), i))
                        .toList();
                index = new RangeIndex(heads, values, memory);
            }
        }
    }

    private RangeIndex.Values values(BoundExpr operand, int column) {
        List<JoinRange> ranges = limits.stream()
                .filter(limit -> limit.column() == column)
                .map(Limit::range)
                .toList();
        boolean hasUpperLimit =
                ranges.stream().anyMatch(range -> range.comparison().holds(-1));
        return new RangeIndex.Values(operand(operand).orElseThrow(), operand.type(), hasUpperLimit, wantsNulls(ranges));
    }

    private static boolean wantsNulls(List<JoinRange> ofOneOperand) {
        return ofOneOperand.stream().allMatch(JoinRange::isOpen);
    }

    private int[] headsOfRows(JoinIndex chains, MemoryReservation scratch) {
        int[] heads = scratch.ints(size);
        Arrays.fill(heads, JoinIndex.END);
        JoinIndex.Lookup lookup = chains.newLookup();
        var found = new int[Batch.CAPACITY];
        var hits = new Selection();
        build.rows().forEachSlice(0, size, (first, columns, rows) -> {
            Vector[] keys = join.keys().stream()
                    .map(key -> columns[key.build().index()])
                    .toArray(Vector[]::new);
            lookup.find(keys, rows, found, hits);
            for (int i = 0; i < hits.count(); i++) {
                heads[first + hits.rows()[i]] = found[hits.rows()[i]];
            }
        });
        return heads;
    }

    /** Weighs each chain by its length, since probe rows tend to be skewed as the build rows are. */
    private boolean haveLongChains(int[] heads, MemoryReservation scratch) {
        int[] lengths = scratch.ints(size);
        long sumOfSquares = 0;
        for (int head : heads) {
            sumOfSquares += head == JoinIndex.END ? 0 : 2L * lengths[head]++ + 1;
        }
        return sumOfSquares >= (long) MIN_CHAIN * size;
    }

    /** Sorts by the operand with the most ranges, of those whose NULLs meet none, and takes one range of another. Fills {@link #limits}. */
    private List<BoundExpr> chooseColumns() {
        var byOperand = new LinkedHashMap<BoundExpr, List<JoinRange>>();
        for (JoinRange range : join.ranges()) {
            if (operand(range.build()).isPresent()) {
                byOperand.computeIfAbsent(range.build(), _ -> new ArrayList<>()).add(range);
            }
        }
        List<BoundExpr> columns = byOperand.entrySet().stream()
                .sorted(Comparator.comparingInt(entry ->
                        wantsNulls(entry.getValue()) ? 0 : -entry.getValue().size()))
                .limit(2)
                .map(Map.Entry::getKey)
                .toList();
        if (columns.isEmpty() || wantsNulls(byOperand.getOrDefault(columns.getFirst(), List.of()))) {
            return List.of();
        }
        for (int column = 0; column < columns.size(); column++) {
            List<JoinRange> ranges = byOperand.getOrDefault(columns.get(column), List.of());
            for (JoinRange range : column == RangeIndex.FIRST ? ranges : ranges.subList(0, 1)) {
                limits.add(new Limit(column, range));
            }
        }
        return columns;
    }

    /** One worker's access to the index, or null if the chains are to be walked. */
    @Nullable
    Candidates newCandidates(MemoryReservation scratch) {
        return index == null ? null : new Candidates(index, scratch);
    }

    /** Stands in for the chains: a probe row's cursor is then a position in the index. */
    final class Candidates {
        private final RangeIndex sorted;
        private final RangeIndex.Search positions;
        private final List<Operand> probeOperands;

        private Candidates(RangeIndex sorted, MemoryReservation scratch) {
            this.sorted = sorted;
            this.positions = sorted.new Search(scratch);
            this.probeOperands = limits.stream()
                    .map(limit -> new Operand(limit.range().probe(), scratch))
                    .toList();
        }

        /** Replaces the head in each hit's cursor by its first position. */
        void start(Vector[] probeColumns, Selection hits, int[] cursors) {
            positions.begin(hits, cursors);
            for (int i = 0; i < limits.size() && !hits.isEmpty(); i++) {
                Vector values = probeOperands.get(i).evaluate(probeColumns, hits);
                if (values != null) {
                    JoinRange range = limits.get(i).range();
                    positions.limit(limits.get(i).column(), range.comparison(), values, range.isOpen(), hits);
                }
            }
            for (int i = 0; i < hits.count(); i++) {
                cursors[hits.rows()[i]] = positions.first(hits.rows()[i]);
            }
        }

        int buildRow(int position) {
            return sorted.row(position);
        }

        int next(int probeRow, int position) {
            return positions.next(probeRow, position);
        }
    }

    private static final class Operand {
        private @Nullable Evaluator evaluator;

        Operand(BoundExpr expr, MemoryReservation memory) {
            this.evaluator = Evaluator.compile(expr, memory);
        }

        /** Null once it has failed for some value. */
        @Nullable
        Vector evaluate(Vector[] columns, Selection rows) {
            try {
                return evaluator == null ? null : evaluator.evaluate(columns, rows);
            } catch (SheafException e) {
                if (e.kind() == ErrorKind.RESOURCE) {
                    throw e;
                }
                evaluator = null;
                return null;
            }
        }
    }
}
