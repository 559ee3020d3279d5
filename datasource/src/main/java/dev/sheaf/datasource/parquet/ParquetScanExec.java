package dev.sheaf.datasource.parquet;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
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
    public Morsels start(ScanContext context) {
        var choice = new RowGroupChoice(table.layout(), request);
        LongAdder bytesRead = context.metrics().counter("bytes_read");
        context.metrics().counter("row_groups").add(choice.count());
        LongAdder skipped = context.metrics().counter("row_groups_skipped");
        return new Morsels() {
            @Override
            public int count() {
                return choice.count();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return new Worker(choice, output, new RowGroupReader(table, bytesRead, memory), skipped);
            }
        };
    }

    private record Worker(RowGroupChoice choice, ScanOutput output, RowGroupReader reader, LongAdder skipped)
            implements Morsels.Reader {
        @Override
        public void read(int morsel) {
            if (output.admit(choice.admissions(morsel)) == null) {
                skipped.increment();
                return;
            }
            RowGroupChoice.Candidate group = choice.get(morsel);
            reader.moveTo(group.file(), group.index());
            reader.emit(0, reader.rowCount(), output);
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
