package dev.sheaf.datasource.memory;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.io.Reader;
import java.util.Collections;
import java.util.List;

/** Hands out the batches of a {@link MemoryTable} as they are, with no copy. */
final class MemoryScanExec implements ScanExec {
    private static final int BATCHES_PER_MORSEL = 16;

    private final String table;
    private final List<Batch> batches;
    private final ScanRequest request;

    MemoryScanExec(String table, List<Batch> batches, ScanRequest request) {
        this.table = table;
        this.batches = batches;
        this.request = request;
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
                return morsel -> read(morsel, output);
            }
        };
    }

    private void read(int morsel, ScanOutput output) {
        boolean wanted = output.admit(Collections.nCopies(request.readers().size(), Admission.READ)) != null;
        int end = Math.min(batches.size(), (morsel + 1) * BATCHES_PER_MORSEL);
        for (int i = morsel * BATCHES_PER_MORSEL; wanted && i < end; i++) {
            wanted = output.emit(new StoredBatch(batches.get(i)));
        }
    }
}
