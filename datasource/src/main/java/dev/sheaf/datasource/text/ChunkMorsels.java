package dev.sheaf.datasource.text;

import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** One pass over some text files. A morsel is one of the chunks that their surveys found. */
public final class ChunkMorsels implements FileMorsels {
    private final List<ChunkSource> sources;
    private final List<Admission> everyone;
    private final Decoder decoder;
    private final List<Place> places = new ArrayList<>();

    /** Which chunk of which file. */
    public record Place(int file, int span) {}

    @FunctionalInterface
    public interface Decoder {
        /** Emits the rows of a chunk, with at least these fields. {@code memory} is closed afterwards. */
        void emit(Place place, TextChunk chunk, BitSet fields, ScanOutput output, MemoryReservation memory);
    }

    /** @param sources one for each file, which this closes */
    public ChunkMorsels(List<ChunkSource> sources, ScanRequest request, Decoder decoder) {
        this.sources = sources;
        this.decoder = decoder;
        everyone = Collections.nCopies(request.readers().size(), Admission.READ);
        for (int file = 0; file < sources.size(); file++) {
            for (int span = 0; span < sources.get(file).count(); span++) {
                places.add(new Place(file, span));
            }
        }
    }

    @Override
    public StoredFile file(int morsel) {
        return sources.get(places.get(morsel).file()).file();
    }

    @Override
    public int count() {
        return places.size();
    }

    @Override
    public Reader open(ScanOutput output, MemoryReservation memory) {
        return morsel -> {
            BitSet fields = output.admit(everyone);
            if (fields != null) {
                Place place = places.get(morsel);
                try (MemoryReservation chunkMemory = memory.child()) {
                    TextChunk chunk = sources.get(place.file()).read(place.span(), chunkMemory);
                    decoder.emit(place, chunk, fields, output, chunkMemory);
                }
            }
        };
    }

    @Override
    public void close() {
        sources.forEach(ChunkSource::close);
    }
}
