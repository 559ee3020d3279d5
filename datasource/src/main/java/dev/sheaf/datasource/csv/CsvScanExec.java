package dev.sheaf.datasource.csv;

import dev.sheaf.datasource.csv.detect.ColumnReading;
import dev.sheaf.datasource.csv.text.RowLayout;
import dev.sheaf.datasource.text.ChunkMorsels;
import dev.sheaf.datasource.text.ChunkSource;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scans CSV files. A morsel is one of the chunks that the survey found, so workers parse a file side by side. */
record CsvScanExec(CsvTable table, ScanRequest request) implements ScanExec {
    @Override
    public String describe() {
        return table.name();
    }

    @Override
    public boolean startsEarly() {
        return table.isRemote();
    }

    @Override
    public Morsels start(ScanContext context) {
        List<ChunkSource> sources = table.files().stream()
                .map(file -> new ChunkSource(file.text(), file.spans()))
                .toList();
        return new ChunkMorsels(sources, new Decoder(table), table.columnCache(), request, context);
    }

    private record Decoder(CsvTable table) implements ChunkMorsels.Decoder {
        /** Which rows are ignored depends on how all the columns are read, and so on the table's other files. */
        @Override
        public @Nullable Object reading(int file, int field) {
            RowLayout layout = table.files().get(file).layout();
            ColumnReading column = table.columns().get(field).readings().get(file);
            if (layout.rules().ignoreErrors() && table.files().size() > 1) {
                return null;
            }
            return column == null
                    ? List.of(table.options(), layout)
                    : List.of(table.options(), layout, column.position(), column.spelling());
        }

        @Override
        public void emit(
                ChunkMorsels.Place place, TextChunk chunk, BitSet fields, ScanOutput output, MemoryReservation memory) {
            new ChunkScan(table, place.file(), fields, memory).emit(chunk, output);
        }
    }
}
