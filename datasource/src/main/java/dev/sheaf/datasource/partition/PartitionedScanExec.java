package dev.sheaf.datasource.partition;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;

/** Runs a format's own scan, keeps it from the files that their paths rule out, and adds the paths' columns. */
record PartitionedScanExec(ScanExec stored, FileZones zones, ScanRequest request) implements ScanExec {
    @Override
    public String describe() {
        return stored.describe();
    }

    @Override
    public Morsels start(ScanContext context) {
        var choice = new FileChoice(zones, request, context);
        var morsels = (FileMorsels) stored.start(context);
        return new Morsels() {
            @Override
            public int count() {
                return morsels.count();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                var partitioned = new PartitionedOutput(output, zones, request);
                Reader reader = morsels.open(partitioned, memory);
                return new Reader() {
                    // A format is given even the morsels that nobody wants: its others may depend on them.
                    @Override
                    public void read(int morsel) {
                        int file = choice.zoneOf(morsels.file(morsel));
                        partitioned.moveTo(file, choice.admit(file));
                        reader.read(morsel);
                    }

                    @Override
                    public void close() {
                        reader.close();
                    }
                };
            }

            @Override
            public void close() {
                morsels.close();
            }
        };
    }
}
