package dev.sheaf.physical.join;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.pipeline.BatchConsumer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One worker's probe of a semi, anti or mark join, which asks only whether a row has a match. */
final class ExistenceProbe implements BatchConsumer {
    private static final Batch NOTHING = new Batch(new Vector[0], Selection.first(0));

    private final HashJoinExec join;
    private final JoinMode mode;
    private final JoinTable table;
    private final Matches matches;
    private final BatchConsumer output;
    private final @Nullable Evaluator test;
    private final PartialMatches.@Nullable Probe partialMatches;
    private final boolean keysDecide;
    private final byte[] marks = new byte[Batch.CAPACITY];
    private final FixedVector markColumn;
    private final Selection selected = new Selection();

    ExistenceProbe(
            HashJoinExec join, JoinTable table, Matches matches, MemoryReservation memory, BatchConsumer output) {
        this.join = join;
        this.mode = join.mode();
        this.table = table;
        this.matches = matches;
        this.output = output;
        this.test = join.markTest() == null ? null : Evaluator.compile(join.markTest(), memory);
        this.partialMatches = table.newPartialProbe();
        this.keysDecide = join.residual() == null && test == null;
        this.markColumn = new FixedVector(mode.appendsMark() ? Batch.CAPACITY : 0, memory);
    }

    @Override
    public boolean push(Batch batch) {
        if (table.size() == 0 && mode.ignoresUnmatchedProbeRows()) {
            return false;
        }
        Selection hits = matches.start(batch, !mode.emitsBuildRows());
        if (!keysDecide) {
            Arrays.fill(marks, 0, batch.rows().end(), Marks.FALSE);
            return testPairs() && (mode.emitsBuildRows() || emitByMarks(batch));
        }
        return switch (mode) {
            case PROBE_SEMI -> output.push(new Batch(batch.columns(), hits));
            case PROBE_ANTI -> output.push(new Batch(batch.columns(), selected.setDifference(batch.rows(), hits)));
            case PROBE_MARK, NULL_AWARE_MARK -> {
                markByKeys(batch, hits);
                yield emitByMarks(batch);
            }
            default -> {
                if (table.index().hasDuplicates()) {
                    flagChains(hits, matches.heads(), table.index().next(), table.matched());
                } else {
                    PairProbe.markBuildRows(hits, matches.heads(), table.matched());
                }
                yield true;
            }
        };
    }

    /** Returns false if the query was abandoned meanwhile. */
    private boolean testPairs() {
        while (matches.next()) {
            Selection pairs = matches.pairs();
            if (test != null && !pairs.isEmpty()) {
                pairs = applyTest(test.evaluate(matches.columns(), pairs), pairs);
            }
            if (mode.emitsBuildRows()) {
                PairProbe.markBuildRows(pairs, matches.buildRows(), table.matched());
            } else {
                for (int i = 0; i < pairs.count(); i++) {
                    marks[matches.probeRows()[pairs.rows()[i]]] = Marks.TRUE;
                    matches.settle(pairs.rows()[i]);
                }
            }
            if (!output.push(NOTHING)) {
                return false;
            }
        }
        return true;
    }

    /** Notes the pairs whose test is NULL, and returns those where it is true. */
    private Selection applyTest(Vector results, Selection pairs) {
        long[] values = ((FixedVector) results.base()).values();
        int count = 0;
        for (int i = 0; i < pairs.count(); i++) {
            int pair = pairs.rows()[i];
            if (!results.isNull(pair)) {
                selected.rows()[count] = pair;
                count += (int) values[results.ids()[pair]];
            } else if (mode.emitsBuildRows()) {
                table.maybeMatched()[matches.buildRows()[pair]] = true;
            } else if (marks[matches.probeRows()[pair]] == Marks.FALSE) {
                marks[matches.probeRows()[pair]] = Marks.UNKNOWN;
            }
        }
        return selected.setCount(count);
    }

    private void markByKeys(Batch batch, Selection hits) {
        boolean nullAware = mode == JoinMode.NULL_AWARE_MARK && table.size() > 0 && partialMatches == null;
        Arrays.fill(marks, 0, batch.rows().end(), nullAware && table.hasNullKey() ? Marks.UNKNOWN : Marks.FALSE);
        if (nullAware) {
            Vector key = batch.column(join.keys().getFirst().probe().index());
            for (int i = 0; key.mayHaveNulls() && i < batch.count(); i++) {
                int row = batch.rows().rows()[i];
                marks[row] = key.isNull(row) ? Marks.UNKNOWN : marks[row];
            }
        }
        if (partialMatches != null) {
            partialMatches.mark(batch.columns(), selected.setDifference(batch.rows(), hits), marks);
        }
        for (int i = 0; i < hits.count(); i++) {
            marks[hits.rows()[i]] = Marks.TRUE;
        }
    }

    private boolean emitByMarks(Batch batch) {
        if (mode.appendsMark()) {
            return output.push(Marks.append(batch.columns(), batch.rows(), marks, markColumn));
        }
        byte wanted = mode == JoinMode.PROBE_SEMI ? Marks.TRUE : Marks.FALSE;
        return output.push(new Batch(batch.columns(), Marks.select(marks, wanted, batch.rows(), selected)));
    }

    /** Whoever flags a head flags its whole chain, so each chain is walked about once. */
    private static void flagChains(Selection hits, int[] heads, int[] next, boolean[] matched) {
        for (int i = 0; i < hits.count(); i++) {
            int head = heads[hits.rows()[i]];
            if (!matched[head]) {
                for (int row = head; row != JoinIndex.END; row = next[row]) {
                    matched[row] = true;
                }
            }
        }
    }
}
