package dev.sheaf.physical.spool;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanReader;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * One worker's end of a spool. For each batch it runs the readers' filters, decoding only what they touch, and then
 * gives each reader its rows while they are in cache. A reader that fails or has enough detaches alone.
 */
final class FanOut implements ScanOutput, BatchConsumer {
    private static final Selection NO_ROWS = Selection.first(0);
    private static final int BATCHES_PER_REORDERING = 16;

    private final List<Tap> taps;
    private final FilterTree tree;
    private final SharedColumns columns;
    private final Worker worker;
    private final LongAdder rowsScanned;
    private final LongAdder rowsFannedOut;
    private final BitSet[] fieldsOfReader;
    private final @Nullable BatchConsumer[] inlets;
    private final BitSet admitted = new BitSet();
    private int batches;

    FanOut(List<Tap> taps, FilterTree tree, Worker worker, MemoryReservation memory, Metrics metrics) {
        List<ScanReader> readers = taps.stream().map(Tap::reader).toList();
        this.taps = taps;
        this.tree = tree;
        this.columns = new SharedColumns(readers, tree, memory);
        this.worker = worker;
        this.rowsScanned = metrics.counter("rows_scanned");
        // A lone reader is the scan itself, and counts the rows that pass its filters.
        this.rowsFannedOut = taps.size() > 1 ? metrics.rows() : new LongAdder();
        this.fieldsOfReader = readers.stream().map(ScanReader::fields).toArray(BitSet[]::new);
        this.inlets = new BatchConsumer[taps.size()];
        admitted.set(0, taps.size());
    }

    @Override
    public boolean isAttached(int reader) {
        return taps.get(reader).isAttached();
    }

    @Override
    public @Nullable BitSet admit(List<Admission> admissions) {
        var fields = new BitSet();
        for (int reader = 0; reader < taps.size(); reader++) {
            admitted.set(reader, admissions.get(reader) instanceof Admission.Read && isAttached(reader));
            if (admitted.get(reader)) {
                fields.or(fieldsOfReader[reader]);
            }
        }
        tree.applyProofs(admissions);
        return admitted.isEmpty() ? null : fields;
    }

    @Override
    public boolean emit(LazyBatch batch) {
        return distribute(batch, Selection.first(batch.size()));
    }

    @Override
    public boolean push(Batch batch) {
        return distribute(new Decoded(batch), batch.rows());
    }

    private boolean distribute(LazyBatch batch, Selection rows) {
        worker.offerPlace();
        rowsScanned.add(rows.count());
        rowsFannedOut.add(rows.count());
        if (++batches == 2 || batches % BATCHES_PER_REORDERING == 0) {
            tree.reorder();
        }
        tree.startBatch();
        columns.startBatch(batch);
        for (FilterTree.Node node : tree.nodes()) {
            node.rows = !node.readers.intersects(admitted) ? NO_ROWS : node.parent == null ? rows : node.parent.rows;
            filter(node);
        }
        for (int reader = admitted.nextSetBit(0); reader >= 0; reader = admitted.nextSetBit(reader + 1)) {
            if (!isAttached(reader) || !deliver(reader)) {
                detach(reader);
            }
        }
        return !admitted.isEmpty();
    }

    private void filter(FilterTree.Node node) {
        try {
            for (Condition condition : node.conditions) {
                if (!node.rows.isEmpty() && !condition.isIdle()) {
                    node.rows = condition.measuredSelect(columns.fields(condition.fields), node.rows);
                }
            }
        } catch (RuntimeException e) {
            node.rows = NO_ROWS;
            node.readers.stream()
                    .filter(admitted::get)
                    .forEach(reader -> worker.fail(taps.get(reader).step(), e));
        }
    }

    private boolean deliver(int reader) {
        Selection rows = tree.nodeOf(reader).rows;
        try {
            return rows.isEmpty() || inlet(reader).push(new Batch(columns.outputs(reader), rows));
        } catch (RuntimeException e) {
            worker.fail(taps.get(reader).step(), e);
            return false;
        }
    }

    private BatchConsumer inlet(int reader) {
        BatchConsumer inlet = inlets[reader];
        if (inlet == null) {
            inlet = taps.get(reader).openInlet(worker);
            inlets[reader] = inlet;
        }
        return inlet;
    }

    private void detach(int reader) {
        taps.get(reader).detach();
        worker.dismiss(taps.get(reader).step());
        admitted.clear(reader);
    }

    private record Decoded(Batch batch) implements LazyBatch {
        @Override
        public int size() {
            return batch.rows().end();
        }

        @Override
        public Vector decode(int field, Selection rows) {
            return batch.column(field);
        }
    }
}
