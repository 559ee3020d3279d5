package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanRequest;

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
    public boolean startsEarly() {
        return table.isRemote();
    }

    @Override
    public FileMorsels start(ScanContext context) {
        return new ParquetPass(table, request, context);
    }
}
