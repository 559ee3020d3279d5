package dev.sheaf.physical.join;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.pipeline.BatchConsumer;
import java.util.Arrays;

/** One worker's probe of an inner or outer join. */
final class PairProbe implements BatchConsumer {
    private final JoinMode mode;
    private final JoinTable table;
    private final Matches matches;
    private final BatchConsumer output;
    private final byte[] marks = new byte[Batch.CAPACITY];
    private final Selection unmatched = new Selection();

    PairProbe(JoinMode mode, JoinTable table, Matches matches, BatchConsumer output) {
        this.mode = mode;
        this.table = table;
        this.matches = matches;
        this.output = output;
    }

    @Override
    public boolean push(Batch batch) {
        boolean pads = mode.padsProbeRows();
        // Matched and padded rows then make one batch, in the order of the probe.
        boolean padsInPlace = pads && matches.isInPlace();
        if (pads) {
            Arrays.fill(marks, 0, batch.rows().end(), Marks.FALSE);
        }
        matches.start(batch, false);
        while (matches.next()) {
            if (pads) {
                markProbeRows(matches.pairs(), matches.probeRows(), marks, mode);
            }
            if (mode.emitsBuildRows()) {
                markBuildRows(matches.pairs(), matches.buildRows(), table.matched());
            }
            if (!padsInPlace && !output.push(new Batch(matches.columns(), matches.pairs()))) {
                return false;
            }
        }
        if (!pads) {
            return table.size() > 0;
        }
        Marks.select(marks, Marks.FALSE, batch.rows(), unmatched);
        for (int i = 0; i < unmatched.count(); i++) {
            matches.buildRows()[unmatched.rows()[i]] = table.nullRow();
        }
        return output.push(matches.unexpanded(padsInPlace ? batch.rows() : unmatched));
    }

    static void markProbeRows(Selection pairs, int[] probeRows, byte[] marks, JoinMode mode) {
        for (int i = 0; i < pairs.count(); i++) {
            int row = probeRows[pairs.rows()[i]];
            if (mode == JoinMode.SINGLE && marks[row] == Marks.TRUE) {
                throw new SheafException(
                        SqlState.MORE_THAN_ONE_ROW, "A subquery used as a value returned more than one row");
            }
            marks[row] = Marks.TRUE;
        }
    }

    /** Reads before it writes, so that workers do not keep taking a popular row's cache line from each other. */
    static void markBuildRows(Selection pairs, int[] buildRows, boolean[] flags) {
        for (int i = 0; i < pairs.count(); i++) {
            int row = buildRows[pairs.rows()[i]];
            if (!flags[row]) {
                flags[row] = true;
            }
        }
    }
}
