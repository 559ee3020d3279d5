package dev.sheaf.datasource.series;

import dev.sheaf.exec.memory.MemoryReservation;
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
import dev.sheaf.physical.scan.ScanRequest;
import java.math.BigInteger;
import java.util.Collections;

/** Computes a series, in morsels of consecutive values. */
record SeriesScanExec(SeriesTable table, ScanRequest request) implements ScanExec {
    private static final long MIN_MORSEL_ROWS = 32L * Batch.CAPACITY;
    private static final int MAX_MORSEL_COUNT_BITS = 20;

    @Override
    public String describe() {
        return table.name() + "(" + table.series().count() + " rows)";
    }

    @Override
    public Morsels start(ScanContext context) {
        BigInteger rows = table.series().count();
        long morselRows = Math.max(MIN_MORSEL_ROWS, 1L << Math.max(0, rows.bitLength() - MAX_MORSEL_COUNT_BITS));
        BigInteger size = BigInteger.valueOf(morselRows);
        return new Morsels() {
            @Override
            public int count() {
                return rows.add(size).subtract(BigInteger.ONE).divide(size).intValueExact();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                var batch = new SeriesBatch(table.series(), new FixedVector(Batch.CAPACITY, memory));
                return morsel -> {
                    BigInteger first = size.multiply(BigInteger.valueOf(morsel));
                    read(first.longValue(), rows.subtract(first).min(size).longValueExact(), batch, output);
                };
            }
        };
    }

    private void read(long first, long rows, SeriesBatch batch, ScanOutput output) {
        boolean wanted = output.admit(Collections.nCopies(request.readers().size(), Admission.READ)) != null;
        for (long done = 0; wanted && done < rows; done += Batch.CAPACITY) {
            batch.first = first + done;
            batch.size = (int) Math.min(Batch.CAPACITY, rows - done);
            wanted = output.emit(batch);
        }
    }

    private static final class SeriesBatch implements LazyBatch {
        private final Series series;
        private final FixedVector vector;
        private long first;
        private int size;

        SeriesBatch(Series series, FixedVector vector) {
            this.series = series;
            this.vector = vector;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Vector decode(int field, Selection rows) {
            series.fill(first, vector.values(), size);
            return vector;
        }
    }
}
