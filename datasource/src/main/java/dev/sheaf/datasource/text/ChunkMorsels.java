package dev.sheaf.datasource.text;

import dev.sheaf.datasource.cache.CachedRows;
import dev.sheaf.datasource.cache.CachedScan;
import dev.sheaf.datasource.cache.ChunkKey;
import dev.sheaf.datasource.cache.ChunkSize;
import dev.sheaf.datasource.cache.ColumnCache;
import dev.sheaf.datasource.format.FileMorsels;
import dev.sheaf.datasource.format.RemoteScan;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.ReadAhead;
import dev.sheaf.storage.StoredFile;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over some text files. A morsel is one of the chunks that their surveys found. */
public final class ChunkMorsels implements FileMorsels {
    private final List<ChunkSource> sources;
    private final ScanRequest request;
    private final ScanContext context;
    private final Decoder decoder;
    private final List<Place> places = new ArrayList<>();
    private final List<Field> fields;
    private final double rowsPerByte;
    private final CachedScan cache;
    private final RemoteScan remote;
    private final ReadAhead.Plan plan = new Plan();
    private final @Nullable ReadAhead ahead;

    /** Which chunk of which file. */
    public record Place(int file, int span) {}

    public interface Decoder {
        Table table();

        /** All that decides a field's values in a file, besides the file's bytes. Null keeps them out of the cache. */
        @Nullable
        Object reading(int file, int field);

        /** Emits the rows of a chunk, with at least these fields. {@code memory} is closed afterwards. */
        void emit(Place place, TextChunk chunk, BitSet fields, ScanOutput output, MemoryReservation memory);
    }

    /** @param sources one for each file, which this closes */
    public ChunkMorsels(
            List<ChunkSource> sources, Decoder decoder, ColumnCache columns, ScanRequest request, ScanContext context) {
        this.sources = sources;
        this.decoder = decoder;
        this.request = request;
        this.context = context;
        long bytes = 0;
        for (int file = 0; file < sources.size(); file++) {
            for (int span = 0; span < sources.get(file).count(); span++) {
                places.add(new Place(file, span));
                bytes += sources.get(file).span(span).length();
            }
        }
        Table table = decoder.table();
        fields = table.fields();
        rowsPerByte = table.rowCount() / (double) Math.max(bytes, 1);
        BitSet wanted = request.fields();
        var extent = new CachedScan.Extent(
                table,
                wanted,
                IntStream.range(0, places.size()).boxed().toList(),
                context.isOrderFree() && sources.stream().allMatch(ChunkSource::isSeekable),
                sizeOfColumn(bytes).bytes() * wanted.cardinality(),
                request.readers().size());
        cache = new CachedScan(columns, extent, context.metrics());
        remote = new RemoteScan(request, context);
        ahead = sources.stream()
                .filter(ChunkSource::isReadAhead)
                .findAny()
                .map(source -> remote.readAhead(source.file(), plan, places.size()))
                .orElse(null);
    }

    /** A chunk is fetched unless the cache has all its wanted columns. */
    private final class Plan implements ReadAhead.Plan {
        @Override
        public boolean isWanted(int morsel) {
            return !remote.readersOf(file(morsel)).isEmpty();
        }

        @Override
        public ReadAhead.Ranges ranges(int morsel, int end) {
            Place place = places.get(cache.part(morsel));
            ChunkSource source = sources.get(place.file());
            BitSet wanted = request.fields();
            boolean isCached = !wanted.isEmpty()
                    && wanted.stream()
                            .mapToObj(field -> key(place, field))
                            .allMatch(key -> key != null && cache.holds(key));
            if (isCached || !source.isReadAhead()) {
                return ReadAhead.Ranges.NONE;
            }
            Span span = source.span(place.span());
            return new ReadAhead.Ranges(
                    List.of(ByteRange.within(source.file(), span.offset(), span.length())), List.of());
        }
    }

    private @Nullable ChunkKey key(Place place, int field) {
        ChunkSource source = sources.get(place.file());
        Object reading = decoder.reading(place.file(), field);
        return reading == null
                ? null
                : new ChunkKey(
                        source.file(),
                        place.span(),
                        List.of(source.span(place.span()), reading),
                        fields.get(field).type());
    }

    @Override
    public void restrictTo(Function<StoredFile, BitSet> readers) {
        remote.restrictTo(readers);
    }

    @Override
    public void prefetch() {
        if (ahead != null) {
            ahead.start(ReadAhead.ALL_PARTS);
        }
    }

    /** A column takes about half its share of the text, once numbers are binary and repeated strings are indices. */
    private ChunkSize sizeOfColumn(long textBytes) {
        return new ChunkSize(
                (long) Math.ceil((double) textBytes * rowsPerByte), textBytes / Math.max(2 * fields.size(), 1));
    }

    @Override
    public StoredFile file(int morsel) {
        return sources.get(places.get(cache.part(morsel)).file()).file();
    }

    @Override
    public int count() {
        return places.size();
    }

    @Override
    public Reader open(ScanOutput output, MemoryReservation memory) {
        var rows = new CachedRows(cache, request, context, output, memory);
        return morsel -> {
            int part = cache.part(morsel);
            Place place = places.get(part);
            if (ahead == null) {
                rows.read(part, new Part(place, UnaryOperator.identity(), memory));
            } else {
                try {
                    if (plan.isWanted(morsel)) {
                        RemoteScan.awaitDue(ahead, morsel, output);
                        ahead.enter(morsel);
                    }
                    rows.read(part, new Part(place, file -> ahead.input(morsel, file), memory));
                } finally {
                    ahead.leave(morsel);
                }
            }
            sources.get(place.file()).forget(place.span());
        };
    }

    private final class Part implements CachedRows.Source {
        private final Place place;
        private final ChunkSource source;
        private final UnaryOperator<FileInput> fetched;
        private final MemoryReservation memory;

        Part(Place place, UnaryOperator<FileInput> fetched, MemoryReservation memory) {
            this.fetched = fetched;
            this.place = place;
            this.source = sources.get(place.file());
            this.memory = memory;
        }

        @Override
        public @Nullable ChunkKey key(int field) {
            return ChunkMorsels.this.key(place, field);
        }

        @Override
        public ChunkSize size(int field) {
            return sizeOfColumn(source.span(place.span()).length());
        }

        @Override
        public void parse(BitSet wanted, ScanOutput output) {
            try (MemoryReservation chunkMemory = memory.child()) {
                decoder.emit(place, source.read(place.span(), fetched, chunkMemory), wanted, output, chunkMemory);
            }
        }
    }

    @Override
    public void close() {
        if (ahead != null) {
            ahead.close();
        }
        cache.close();
        sources.forEach(ChunkSource::close);
    }
}
