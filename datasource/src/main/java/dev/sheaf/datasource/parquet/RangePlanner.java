package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.IndexPlanner.Indexed;
import dev.sheaf.datasource.parquet.prune.ChunkRanges;
import dev.sheaf.datasource.parquet.prune.PageZones;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.PartlyFetchedInput;
import dev.sheaf.storage.ReadAhead;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Tells a remote pass which bytes each of its row groups will need. It prunes as a {@link RowGroupVisitor} does, only
 * earlier: by statistics, then by bloom filters, then by page indexes. Filters only tighten, so a worker wants no more.
 */
final class RangePlanner implements ReadAhead.Plan {
    /** A field that so many row groups in a row did not need, since no row passed the filters, is fetched on demand. */
    private static final int PATIENCE = 8;

    private final ParquetPass pass;
    private final IndexPlanner indexes;
    private final Map<Integer, FetchedGroup> planned = new ConcurrentHashMap<>();
    private final AtomicIntegerArray timesUnused;

    private List<Indexed> run = List.of();
    private int runStart;

    RangePlanner(ParquetPass pass) {
        this.pass = pass;
        indexes = new IndexPlanner(pass);
        timesUnused = new AtomicIntegerArray(pass.table.fields().size());
    }

    @Override
    public boolean isWanted(int morsel) {
        return ZoneFilter.isRead(pass.admissions(morsel));
    }

    @Override
    public ReadAhead.Ranges ranges(int morsel, int end) {
        if (morsel >= runStart + run.size()) {
            run = indexes.plan(morsel, end);
            runStart = morsel;
        }
        Indexed indexed = run.get(morsel - runStart);
        TableRowGroup group = pass.groups.get(indexed.zone);
        if (!group.file().footer().file().isReadByRequests()) {
            return ReadAhead.Ranges.NONE;
        }
        var ranges = new ChunkRanges(group);
        var whole = new BitSet();
        var unlikely = new ArrayList<ByteRange>();
        pass.fields(indexed.admissions).stream().forEach(field -> {
            // The cache may have lost a chunk by the time that it is read.
            if (pass.isAtHand(group, field) || (timesUnused.get(field) >= PATIENCE && !pass.cache.hasRoomForAll())) {
                unlikely.addAll(ranges.chunks(field));
            } else {
                whole.set(field);
            }
        });

        var likely = new ArrayList<ByteRange>();
        var partial = new BitSet();
        wantedPages(indexed, ranges, whole).forEach((field, pages) -> {
            partial.set(field);
            likely.addAll(pages);
        });
        whole.andNot(partial);
        whole.stream().forEach(field -> likely.addAll(ranges.chunks(field)));
        planned.put(
                morsel,
                new FetchedGroup(indexed.admissions, indexed.indexes, !indexed.pagedFields.isEmpty(), whole, partial));
        return new ReadAhead.Ranges(likely, unlikely);
    }

    /** For those of {@code fields} of which less than half is wanted, unless that has happened often enough to cache them. */
    private Map<Integer, List<ByteRange>> wantedPages(Indexed indexed, ChunkRanges ranges, BitSet fields) {
        var pages = new HashMap<Integer, List<ByteRange>>();
        if (indexed.pagedFields.isEmpty() || fields.isEmpty()) {
            return pages;
        }
        try (FileInput file =
                pass.table.storage().open(ranges.group().file().footer().file())) {
            var input = new PartlyFetchedInput(indexed.indexes, file);
            var zones = new PageZones(pass.groups, indexed.zone, indexed.pagedFields, input);
            BitSet wanted = pass.choice.wantedRanges(zones, indexed.admissions);
            fields.stream()
                    .filter(field -> wanted.cardinality() < zones.count() && !pass.isOverdue(ranges.group(), field))
                    .forEach(field -> ranges.pages(field, zones, wanted, input)
                            .filter(some -> 2 * bytes(some) < bytes(ranges.chunks(field)))
                            .ifPresent(some -> pages.put(field, some)));
        }
        return pages;
    }

    static long bytes(List<ByteRange> ranges) {
        return ranges.stream().mapToLong(ByteRange::length).sum();
    }

    /** Null if the row group was not planned. It is given only once. */
    @Nullable
    FetchedGroup take(int morsel) {
        return planned.remove(morsel);
    }

    /** Learns from a row group of which {@code used} were decoded. */
    void noteUse(FetchedGroup fetched, BitSet used) {
        fetched.whole().stream().forEach(timesUnused::incrementAndGet);
        used.stream().forEach(field -> timesUnused.set(field, 0));
    }
}
