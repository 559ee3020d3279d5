package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.text.ChunkMorsels;
import dev.sheaf.datasource.text.ChunkSource;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.List;

/** Scans CSV files. A morsel is one of the chunks that the survey found, so workers parse a file side by side. */
record CsvScanExec(CsvTable table, ScanRequest request) implements ScanExec {
    @Override
    public String describe() {
        return table.name();
    }

    @Override
    public Morsels start(ScanContext context) {
        List<ChunkSource> sources = table.files().stream()
                .map(file -> new ChunkSource(file.text(), file.spans()))
                .toList();
        return new ChunkMorsels(
                sources,
                request,
                (place, chunk, fields, output, memory) ->
                        new ChunkScan(table, place.file(), fields, memory).emit(chunk, output));
    }
}
