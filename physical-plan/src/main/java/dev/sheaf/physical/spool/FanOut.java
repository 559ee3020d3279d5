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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One worker's end of a spool. For each batch it runs the readers' filters, decoding only what they touch, and then
 * gives each reader its rows while they are in cache. A reader that fails or has enough detaches alone.
 *
 * <p>Where a shared scan leaves readers few rows of each batch, they get those of several as {@link PackedRows}.
 */
final class FanOut implements ScanOutput, BatchConsumer {
    private static final Selection NO_ROWS = Selection.first(0);
    private static final int BATCHES_PER_REORDERING = 16;

    /** Bounds how late a reader that could stop early, or tighten a filter, sees its rows. */
    private static final int MOST_BATCHES_HELD = 32;

    private final List<Tap> taps;
    private final FilterTree tree;
    private final SharedColumns columns;
    private final Worker worker;
    private final LongAdder rowsScanned;
    private final LongAdder rowsFannedOut;
    private final BitSet[] fieldsOfReader;

    /** Not an array: a store into an array of an interface makes the JIT compile the whole delivery twice. */
    private final List<@Nullable BatchConsumer> inlets;

    private final List<Outlet> outlets;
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
        this.inlets = new ArrayList<>(Collections.nCopies(taps.size(), null));
        this.outlets = tree.nodes().stream()
                .map(node -> new Outlet(node, memory))
                .filter(outlet -> outlet.readers.length > 0)
                .toList();
        admitted.set(0, taps.size());
    }

    @Override
    public boolean isAttached(int reader) {
        return taps.get(reader).isAttached();
    }

    @Override
    public @Nullable BitSet admit(List<Admission> admissions) {
        flush();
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
        return distribute(batch, batch.rows(), taps.size() > 1);
    }

    @Override
    public void awaitEarlierMorsels(BooleanSupplier isEnough) {
        worker.awaitTurnUnless(isEnough);
    }

    @Override
    public boolean push(Batch batch) {
        return distribute(new Decoded(batch), batch.rows(), false);
    }

    /** Passes on the rows that {@link #emit} has held back. Call it at the end of each morsel. */
    void flush() {
        outlets.forEach(Outlet::flush);
    }

    private boolean distribute(LazyBatch batch, Selection rows, boolean packs) {
        worker.offerSlot();
        rowsScanned.add(rows.count());
        rowsFannedOut.add(rows.count());
        if (++batches == 2 || batches % BATCHES_PER_REORDERING == 0) {
            tree.reorder();
        }
        if (batches % MOST_BATCHES_HELD == 0) {
            flush();
        }
        tree.startBatch();
        columns.startBatch(batch);
        for (FilterTree.Node node : tree.nodes()) {
            node.rows = !node.readers.intersects(admitted) ? NO_ROWS : node.parent == null ? rows : node.parent.rows;
            filter(node);
        }
        for (Outlet outlet : outlets) {
            outlet.serve(packs);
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

    /** The readers whose rows are those of one node. */
    private final class Outlet {
        private final FilterTree.Node node;
        private final int[] readers;
        private final PackedRows packed;

        Outlet(FilterTree.Node node, MemoryReservation memory) {
            this.node = node;
            this.readers = node.readers.stream()
                    .filter(reader -> tree.nodeOf(reader).equals(node))
                    .toArray();
            this.packed = new PackedRows(
                    Arrays.stream(readers)
                            .mapToObj(reader -> taps.get(reader).reader())
                            .toList(),
                    memory);
        }

        void serve(boolean packs) {
            if (!node.rows.isEmpty()) {
                if (packs && node.rows.count() <= PackedRows.MOST_ROWS_WORTH_PACKING && pack()) {
                    return;
                }
                flush();
            }
            deliver(node.rows, i -> columns.outputs(readers[i]));
        }

        /** Returns false if the rows must go as they are. That way, too, a column that fails fails only its own readers. */
        private boolean pack() {
            try {
                packed.startBatch();
                for (int i = 0; i < readers.length; i++) {
                    if (admitted.get(readers[i])) {
                        packed.offer(i, columns.outputs(readers[i]));
                    }
                }
                if (!packed.canAppend(node.rows)) {
                    flush();
                }
                return packed.append(node.rows);
            } catch (RuntimeException _) {
                return false;
            }
        }

        void flush() {
            if (packed.size() > 0) {
                deliver(Selection.first(packed.size()), packed::outputs);
                packed.clear();
            }
        }

        private void deliver(Selection rows, IntFunction<Vector[]> outputs) {
            for (int i = 0; i < readers.length; i++) {
                int reader = readers[i];
                try {
                    if (admitted.get(reader)
                            && !(isAttached(reader)
                                    && (rows.isEmpty() || inlet(reader).push(new Batch(outputs.apply(i), rows))))) {
                        detach(reader);
                    }
                } catch (RuntimeException e) {
                    worker.fail(taps.get(reader).step(), e);
                    detach(reader);
                }
            }
        }
    }

    private BatchConsumer inlet(int reader) {
        BatchConsumer inlet = inlets.get(reader);
        if (inlet == null) {
            inlet = taps.get(reader).openInlet(worker);
            inlets.set(reader, inlet);
        }
        return inlet;
    }

    private void detach(int reader) {
        taps.get(reader).detach();
        worker.leaveReader(taps.get(reader).step());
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
