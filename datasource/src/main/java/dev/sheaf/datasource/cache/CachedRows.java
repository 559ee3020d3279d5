package dev.sheaf.datasource.cache;

import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.TextQuota;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One worker's way through the cache for a format that can only parse a part from its front, such as CSV. If the cache
 * has all the wanted columns of a part, the part is not read at all, and its zone maps may spare even those. Otherwise the
 * format parses the columns that are missing, and this stands between it and the output to add the others and to fill the
 * cache.
 */
public final class CachedRows {
    /** A part in its file. Which rows it has must not depend on the fields that are parsed. */
    public interface Source {
        /** Null if the part may not be cached. */
        @Nullable
        ChunkKey key(int field);

        ChunkSize size(int field);

        /** Emits all its rows with at least {@code fields}, unless the output wants no more. A field may be asked twice. */
        void parse(BitSet fields, ScanOutput output);
    }

    private final CachedScan scan;
    private final ScanRequest request;
    private final ScanContext context;
    private final ScanOutput output;
    private final MemoryReservation memory;
    private final List<Admission> everyone;
    private final ChunkWindows windows;

    public CachedRows(
            CachedScan scan, ScanRequest request, ScanContext context, ScanOutput output, MemoryReservation memory) {
        this.scan = scan;
        this.request = request;
        this.context = context;
        this.output = output;
        this.memory = memory;
        everyone = Collections.nCopies(request.readers().size(), Admission.READ);
        windows = new ChunkWindows(scan.fields().length(), memory);
    }

    public void read(int part, Source source) {
        BitSet wanted = output.admit(everyone);
        if (wanted != null && !scan.isOn()) {
            source.parse(wanted, output);
        } else if (wanted != null) {
            try (var visit = new Visit(part, source)) {
                visit.read(wanted);
            }
        }
    }

    /** It is the format's output, and the batch that the real output sees. */
    private final class Visit implements ScanOutput, LazyBatch, AutoCloseable {
        private final int part;
        private final Source source;
        private final Map<Integer, HeldChunk> chunks = new HashMap<>();
        private final Map<Integer, ChunkFill> fills = new HashMap<>();

        /** The columns of the current batch that fills have had decoded. */
        private final Map<Integer, Vector> decoded = new HashMap<>();

        private @Nullable LazyBatch parsed;
        private long firstRow;
        private int size;
        private boolean wasStopped;

        Visit(int part, Source source) {
            this.part = part;
            this.source = source;
        }

        void read(BitSet ofEveryone) {
            ofEveryone.stream().forEach(field -> {
                ChunkKey key = source.key(field);
                HeldChunk chunk = key == null ? null : scan.pin(key);
                if (chunk != null) {
                    chunks.put(field, chunk);
                }
            });
            scan.countHits(chunks.size());
            BitSet wanted = chunks.isEmpty() ? ofEveryone : prune();
            if (wanted == null) {
                return;
            }
            var missing = (BitSet) wanted.clone();
            chunks.keySet().forEach(missing::clear);
            if (missing.isEmpty() && !chunks.isEmpty()) {
                emitHeld();
                return;
            }
            missing.stream().forEach(this::startFill);
            source.parse(missing, this);
            if (!wasStopped) {
                fills.values().forEach(ChunkFill::complete);
            }
        }

        private @Nullable BitSet prune() {
            var zone = new Zones() {
                @Override
                public int count() {
                    return 1;
                }

                @Override
                public Bounds[] bounds(int field) {
                    HeldChunk chunk = chunks.get(field);
                    return new Bounds[] {
                        chunk == null ? Bounds.UNKNOWN : chunk.zones().whole()
                    };
                }
            };
            return output.admit(new ZoneFilter(request, everyone, zone, context).admit(0, _ -> {}));
        }

        private void startFill(int field) {
            ChunkKey key = source.key(field);
            ChunkFill fill = key == null ? null : scan.miss(part, field, key, source.size(field));
            if (fill != null) {
                fills.put(field, fill);
            }
        }

        private void emitHeld() {
            int rows = chunks.values().iterator().next().rows();
            long textBytes = chunks.values().stream()
                    .mapToLong(HeldChunk::copiedTextBytes)
                    .sum();
            int rowsPerBatch = TextQuota.rowsPerBatch(textBytes, rows, memory);
            for (firstRow = 0; firstRow < rows && !wasStopped; firstRow += size) {
                size = (int) Math.min(rowsPerBatch, rows - firstRow);
                wasStopped = !output.emit(this);
            }
        }

        @Override
        public boolean emit(LazyBatch batch) {
            parsed = batch;
            size = batch.size();
            decoded.clear();
            fills.entrySet().removeIf(fill -> !feed(fill.getValue(), fill.getKey(), batch));
            wasStopped = !output.emit(this);
            firstRow += size;
            return !wasStopped;
        }

        /** A value that does not convert ends the fill. It is an error only if the query asks for that row. */
        private boolean feed(ChunkFill fill, int field, LazyBatch batch) {
            try {
                Vector values = batch.decode(field, Selection.first(size));
                decoded.put(field, values);
                return fill.append(values, size);
            } catch (SheafException _) {
                fill.fail();
                return false;
            }
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Vector decode(int field, Selection rows) {
            HeldChunk chunk = chunks.get(field);
            if (chunk != null) {
                return windows.read(field, chunk, firstRow, rows);
            }
            Vector values = decoded.get(field);
            return values != null ? values : Objects.requireNonNull(parsed).decode(field, rows);
        }

        @Override
        public boolean isAttached(int reader) {
            return output.isAttached(reader);
        }

        @Override
        public @Nullable BitSet admit(List<Admission> admissions) {
            return output.admit(admissions);
        }

        @Override
        public void close() {
            fills.values().forEach(ChunkFill::close);
            chunks.values().forEach(HeldChunk::unpin);
            scan.leave(part, parsed != null);
        }
    }
}
