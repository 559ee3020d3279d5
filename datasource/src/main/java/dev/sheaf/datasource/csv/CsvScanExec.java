package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.datasource.text.Chunk;
import dev.sheaf.datasource.text.ChunkSource;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Scans CSV files. A morsel is one of the chunks that the survey found, so workers parse a file side by side. */
record CsvScanExec(CsvTable table, ScanRequest request) implements ScanExec {
    private record Morsel(int file, int span) {}

    @Override
    public String describe() {
        return table.name();
    }

    @Override
    public Morsels start(ScanContext context) {
        List<ChunkSource> sources = table.files().stream()
                .map(file -> new ChunkSource(file.text(), file.spans()))
                .toList();
        var morsels = new ArrayList<Morsel>();
        for (int file = 0; file < sources.size(); file++) {
            for (int span = 0; span < table.files().get(file).spans().size(); span++) {
                morsels.add(new Morsel(file, span));
            }
        }
        List<Admission> everyone = Collections.nCopies(request.readers().size(), Admission.READ);
        return new FileMorsels() {
            @Override
            public StoredFile file(int morsel) {
                return table.files().get(morsels.get(morsel).file()).text().file();
            }

            @Override
            public int count() {
                return morsels.size();
            }

            @Override
            public Reader open(ScanOutput output, MemoryReservation memory) {
                return index -> {
                    BitSet fields = output.admit(everyone);
                    if (fields != null) {
                        Morsel morsel = morsels.get(index);
                        try (MemoryReservation chunkMemory = memory.child()) {
                            Chunk chunk = sources.get(morsel.file()).read(morsel.span(), chunkMemory);
                            new ChunkScan(table, morsel.file(), fields, chunkMemory).emit(chunk, output);
                        }
                    }
                };
            }

            @Override
            public void close() {
                sources.forEach(ChunkSource::close);
            }
        };
    }
}
