package dev.sheaf.physical.spool;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.DomainSelector;
import dev.sheaf.physical.dynamic.SharedBound;
import java.util.BitSet;
import java.util.Objects;

/** One test of rows in a {@link FilterTree}, with a running account of what it costs and what it rejects. */
abstract sealed class Condition {
    /** A rough price of decoding a value, which keeps a cheap test from looking free. */
    private static final double DECODE_NANOS_PER_ROW = 1;

    final int[] fields;
    private double rowsIn;
    private double rowsOut;
    private double nanos;

    private Condition(BitSet fields) {
        this.fields = fields.stream().toArray();
    }

    /** Whether it need not run on the next batch. */
    abstract boolean isIdle();

    abstract boolean canFail();

    abstract Selection select(Vector[] columns, Selection rows);

    final Selection measuredSelect(Vector[] columns, Selection rows) {
        int before = rows.count();
        long start = System.nanoTime();
        Selection passed = select(columns, rows);
        nanos += (double) (System.nanoTime() - start);
        rowsIn += before;
        rowsOut += passed.count();
        return passed;
    }

    /** Nanoseconds per rejected row, so the lowest should run first. One that has not run yet gets its try. */
    final double rank() {
        return (nanos + rowsIn * fields.length * DECODE_NANOS_PER_ROW) / (rowsIn - rowsOut + 1);
    }

    /** Halves the weight of the past, so that the rank follows the data. */
    final void age() {
        rowsIn /= 2;
        rowsOut /= 2;
        nanos /= 2;
    }

    /** Conjuncts of the query, which pruning may prove for a whole range of rows. */
    static final class Static extends Condition {
        final BoundExpr predicate;
        private final boolean canFail;
        RowFilter filter;
        boolean proven;

        Static(BoundExpr predicate, RowFilter filter) {
            super(predicate.inputs());
            this.predicate = predicate;
            this.filter = filter;
            this.canFail = predicate.canFail();
        }

        @Override
        boolean isIdle() {
            return proven;
        }

        @Override
        boolean canFail() {
            return canFail;
        }

        @Override
        Selection select(Vector[] columns, Selection rows) {
            return filter.select(columns, rows);
        }
    }

    /** A dynamic filter of one term. When it rejects little it rests, and then tries again. */
    static final class Dynamic extends Condition {
        private static final int TRIAL_ROWS = 8 * Batch.CAPACITY;
        private static final double LEAST_USEFUL_REJECTION = 0.2;
        private static final int REST_BATCHES = 256;

        private final SharedBound bound;
        private final Evaluator term;
        private final DomainSelector selector;
        private int trialRows;
        private int trialRejected;
        private int rest;

        Dynamic(BoundExpr term, SharedBound bound, MemoryReservation memory) {
            super(term.inputs());
            this.bound = bound;
            this.term = Evaluator.compile(term, memory);
            this.selector = new DomainSelector(term.type(), memory);
        }

        @Override
        boolean isIdle() {
            rest = Math.max(rest - 1, 0);
            return rest > 0 || bound.domains() == null;
        }

        @Override
        boolean canFail() {
            return false;
        }

        @Override
        Selection select(Vector[] columns, Selection rows) {
            Domain domain = Objects.requireNonNull(bound.domains()).getFirst();
            Selection kept = selector.select(domain, term.evaluate(columns, rows), rows);
            bound.rowsRejected().add(rows.count() - kept.count());
            trialRejected += rows.count() - kept.count();
            trialRows += rows.count();
            if (trialRows >= TRIAL_ROWS) {
                rest = trialRejected < trialRows * LEAST_USEFUL_REJECTION ? REST_BATCHES : 0;
                trialRows = 0;
                trialRejected = 0;
            }
            return kept;
        }
    }
}
