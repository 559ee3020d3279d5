package dev.sheaf.streams;

import dev.sheaf.datasource.memory.StoredBatch;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.io.Reader;
import java.util.Collections;
import java.util.List;

/** Hands out the batches of a {@link TimedTable} that some reader wants, with no copy. {@code zones} has one for each. */
record StreamScanExec(String describe, List<TimedBatch> batches, Zones zones, ScanRequest request) implements ScanExec {
    private static final int BATCHES_PER_MORSEL = 16;

    @Override
    public Morsels start(ScanContext context) {
        var filter =
                new ZoneFilter(request, Collections.nCopies(request.readers().size(), Admission.READ), zones, context);
        return new Morsels() {
            @Override
            public int count() {
                return Math.ceilDiv(batches.size(), BATCHES_PER_MORSEL);
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return morsel -> read(morsel, filter, output);
            }
        };
    }

    private void read(int morsel, ZoneFilter filter, ScanOutput output) {
        int end = Math.min(batches.size(), (morsel + 1) * BATCHES_PER_MORSEL);
        for (int i = morsel * BATCHES_PER_MORSEL; i < end; i++) {
            if (output.admit(filter.admit(i, _ -> {})) != null) {
                output.emit(new StoredBatch(batches.get(i).batch()));
            }
        }
    }
}
