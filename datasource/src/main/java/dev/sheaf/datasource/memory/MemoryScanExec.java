package dev.sheaf.datasource.memory;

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
import java.io.Reader;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands out the batches of a {@link MemoryTable} as they are, with no copy. */
final class MemoryScanExec implements ScanExec {
    private static final int BATCHES_PER_MORSEL = 16;

    private final String table;
    private final List<Batch> batches;
    private final long[] firstRows;
    private final ScanRequest request;

    MemoryScanExec(String table, List<Batch> batches, ScanRequest request) {
        this.table = table;
        this.batches = batches;
        this.request = request;
        this.firstRows = new long[batches.size()];
        for (int i = 1; i < firstRows.length; i++) {
            firstRows[i] = firstRows[i - 1] + batches.get(i - 1).count();
        }
    }

    @Override
    public ScanRequest request() {
        return request;
    }

    @Override
    public String describe() {
        return table;
    }

    @Override
    public Morsels start(ScanContext context) {
        return new Morsels() {
            @Override
            public int count() {
                return Math.ceilDiv(batches.size(), BATCHES_PER_MORSEL);
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return new BatchReader(output, memory);
            }
        };
    }

    private final class BatchReader implements Morsels.Reader, LazyBatch {
        private final ScanOutput output;
        private final MemoryReservation memory;
        private @Nullable FixedVector positions;
        private int current;

        BatchReader(ScanOutput output, MemoryReservation memory) {
            this.output = output;
            this.memory = memory;
        }

        @Override
        public void read(int morsel) {
            boolean wanted = output.admit(Collections.nCopies(request.readers().size(), Admission.READ)) != null;
            int end = Math.min(batches.size(), (morsel + 1) * BATCHES_PER_MORSEL);
            for (current = morsel * BATCHES_PER_MORSEL; wanted && current < end; current++) {
                wanted = output.emit(this);
            }
        }

        @Override
        public int size() {
            return batches.get(current).count();
        }

        @Override
        public Vector decode(int field, Selection rows) {
            Vector[] columns = batches.get(current).columns();
            if (field < columns.length) {
                return columns[field];
            }
            if (positions == null) {
                positions = new FixedVector(Batch.CAPACITY, memory);
            }
            Arrays.setAll(positions.values(), row -> firstRows[current] + row);
            return positions;
        }
    }
}
