package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.concurrent.atomic.LongAdder;

/** Reads a Parquet table. Each row group is a morsel, whose columns are decoded only as the filters call for them. */
public final class ParquetScanExec implements ScanExec {
    private final ParquetTable table;
    private final ScanRequest request;

    ParquetScanExec(ParquetTable table, ScanRequest request) {
        this.table = table;
        this.request = request;
    }

    @Override
    public ScanRequest request() {
        return request;
    }

    @Override
    public String describe() {
        int files = table.layout().files().size();
        return files == 1 ? table.name() : table.name() + " (" + files + " files)";
    }

    @Override
    public FileMorsels start(ScanContext context) {
        LongAdder bytesRead = context.metrics().counter("bytes_read");
        var choice = new RowGroupChoice(table.rowGroups(), request, context);
        return new FileMorsels() {
            @Override
            public int count() {
                return choice.count();
            }

            @Override
            public StoredFile file(int morsel) {
                return choice.groups.get(choice.zone(morsel)).file().footer().file();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return new RowGroupVisitor(choice, output, new RowGroupReader(table, bytesRead, memory), memory);
            }
        };
    }
}
