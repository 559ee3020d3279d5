package dev.sheaf.datasource.arrow;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.List;

/** An {@link ArrowScanExec} whose morsels know their files. */
record ArrowFileScanExec(ArrowScanExec scan, List<ArrowFileTable.Section> sections) implements ScanExec {
    @Override
    public ScanRequest request() {
        return scan.request();
    }

    @Override
    public String describe() {
        return scan.describe();
    }

    @Override
    public FileMorsels start(ScanContext context) {
        Morsels morsels = scan.start(context);
        return new FileMorsels() {
            @Override
            public int count() {
                return morsels.count();
            }

            @Override
            public StoredFile file(int morsel) {
                return sections.get(morsel).member().source().file();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return morsels.open(output, memory);
            }
        };
    }
}
