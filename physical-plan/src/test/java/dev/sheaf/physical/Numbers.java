package dev.sheaf.physical;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.physical.spool.TableScanExec;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A table whose two fields both hold the row's number. Its scans count their work, and fail where they are told to. */
public final class Numbers {
    public final AtomicInteger passes = new AtomicInteger();
    public final AtomicInteger openPasses = new AtomicInteger();
    public final AtomicLong decodes = new AtomicLong();

    /** Runs before a pass emits a batch. */
    public volatile Consumer<Read> beforeBatch = _ -> {};

    /** Runs before a field of a batch is decoded. */
    public volatile Consumer<Read> beforeDecoding = _ -> {};

    /** Makes a shared pass cut its rows elsewhere than a lone one, as packing does. */
    public volatile boolean halvesSharedBatches;

    private final long batches;
    private final int batchesPerMorsel;

    /** {@code field} is negative for the batch as a whole. */
    public record Read(ScanRequest request, long batch, int field) {}

    public Numbers(long batches, int batchesPerMorsel) {
        this.batches = batches;
        this.batchesPerMorsel = batchesPerMorsel;
    }

    public static Numbers endless() {
        return new Numbers(1L << 32, 4);
    }

    public static BoundExpr field(int index) {
        return new BoundExpr.Input(index, "f" + index, DataType.BIGINT);
    }

    public static ScanReader reader(int field, BoundExpr... filters) {
        return new ScanReader(List.of(field(field)), List.of(filters), List.of());
    }

    public long rows() {
        return batches * Batch.CAPACITY;
    }

    public TableScanExec scan() {
        return scan(List.of(reader(0)));
    }

    public TableScanExec scan(List<ScanReader> readers) {
        return new TableScanExec(new Scan(new ScanRequest(readers, true)));
    }

    private final class Scan implements ScanExec {
        private final ScanRequest request;

        Scan(ScanRequest request) {
            this.request = request;
        }

        @Override
        public ScanRequest request() {
            return request;
        }

        @Override
        public String describe() {
            return "numbers";
        }

        @Override
        public Morsels start(ScanContext context) {
            passes.incrementAndGet();
            openPasses.incrementAndGet();
            return new Morsels() {
                @Override
                public int count() {
                    return (int) Math.ceilDiv(batches, batchesPerMorsel);
                }

                @Override
                public Reader open(ScanOutput output, MemoryReservation memory) {
                    var vectors =
                            List.of(new FixedVector(Batch.CAPACITY, memory), new FixedVector(Batch.CAPACITY, memory));
                    return morsel -> read(morsel, output, vectors, context);
                }

                @Override
                public void close() {
                    openPasses.decrementAndGet();
                }
            };
        }

        private void read(long morsel, ScanOutput output, List<FixedVector> vectors, ScanContext context) {
            boolean wanted = output.admit(Collections.nCopies(request.readers().size(), Admission.READ)) != null;
            long end = Math.min(batches, (morsel + 1) * batchesPerMorsel);
            for (long batch = morsel * batchesPerMorsel; wanted && batch < end; batch++) {
                beforeBatch.accept(new Read(request, batch, -1));
                context.metrics().counter("batches_read").increment();
                int size = halvesSharedBatches && request.readers().size() > 1 ? Batch.CAPACITY / 2 : Batch.CAPACITY;
                for (int offset = 0; wanted && offset < Batch.CAPACITY; offset += size) {
                    wanted = output.emit(
                            new Rows(Numbers.this, request, batch * Batch.CAPACITY + offset, size, vectors));
                }
            }
        }
    }

    private record Rows(Numbers table, ScanRequest request, long first, int size, List<FixedVector> vectors)
            implements LazyBatch {
        @Override
        public Vector decode(int field, Selection rows) {
            table.beforeDecoding.accept(new Read(request, first / Batch.CAPACITY, field));
            table.decodes.incrementAndGet();
            long[] values = vectors.get(field).values();
            for (int row = 0; row < size; row++) {
                values[row] = first + row;
            }
            return vectors.get(field);
        }
    }
}
