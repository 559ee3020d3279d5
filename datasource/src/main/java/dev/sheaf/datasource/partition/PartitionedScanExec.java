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

    /** A join's filter on the paths may rule out any file. */
    @Override
    public boolean startsEarly() {
        return stored.startsEarly()
                && request.readers().stream()
                        .flatMap(reader -> reader.dynamicFilters().stream())
                        .flatMap(target -> target.terms().stream())
                        .noneMatch(zones::readsPath);
    }

    @Override
    public Morsels start(ScanContext context) {
        var choice = new FileChoice(zones, request, context);
        var morsels = (FileMorsels) stored.start(context);
        morsels.restrictTo(choice::peek);
        return new Morsels() {
            @Override
            public void prefetch() {
                morsels.prefetch();
            }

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
