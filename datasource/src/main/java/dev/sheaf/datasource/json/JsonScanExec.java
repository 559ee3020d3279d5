package dev.sheaf.datasource.json;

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
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Scans JSON files. A morsel is one of the splits that the survey found, so workers parse a file side by side. */
record JsonScanExec(JsonTable table, ScanRequest request) implements ScanExec {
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
        LongAdder skipped =
                table.options().ignoreErrors() ? context.metrics().counter("rows_skipped") : new LongAdder();
        List<ChunkSource> sources = table.files().stream()
                .map(file -> new ChunkSource(
                        file.text(),
                        file.splits().stream().map(JsonFile.Split::span).toList()))
                .toList();
        return new ChunkMorsels(sources, new Decoder(table, skipped), table.columnCache(), request, context);
    }

    private record Decoder(JsonTable table, LongAdder skipped) implements ChunkMorsels.Decoder {
        /** Only parsing tells how many rows {@code ignore_errors} skips. */
        @Override
        public @Nullable Object reading(int file, int field) {
            return table.options().ignoreErrors()
                    ? null
                    : List.of(
                            table.options(),
                            table.files().get(file).layout(),
                            table.columns().areKeys(),
                            table.source(field));
        }

        @Override
        public void emit(
                ChunkMorsels.Place place, TextChunk chunk, BitSet fields, ScanOutput output, MemoryReservation memory) {
            JsonFile read = table.files().get(place.file());
            skipped.add(read.splits().get(place.span()).badLines() > 0 ? BadLines.erase(chunk) : 0);
            new SplitScan(table, read, fields, skipped, memory).emit(chunk, output);
        }
    }
}
