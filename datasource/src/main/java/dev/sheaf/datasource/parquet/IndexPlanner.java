package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.prune.BloomZone;
import dev.sheaf.datasource.parquet.prune.ChunkRanges;
import dev.sheaf.datasource.parquet.prune.PageZones;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.datasource.prune.Payoff;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.Concurrently;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.PartlyFetchedInput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.SmallRanges;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Fetches the bloom filters and page indexes that could spare a remote scan some requests, for many row groups in one
 * round trip, and consults the bloom filters. What it fetches is cached, as footers are. For one thread.
 */
final class IndexPlanner {
    private static final int MOST_ROW_GROUPS = 64;
    private static final long MOST_BYTES = 2 << 20;

    /** Less data than this is fetched as quickly as an index that might spare it. */
    private static final long LEAST_DATA_BYTES = 128 << 10;

    /** A larger bloom filter is asked in its file, with one request for each value. */
    private static final long MOST_FILTER_BYTES = 256 << 10;

    private static final int MOST_LOOKUPS_BY_REQUEST = 4;

    /** What is known of one row group before its chunks are fetched. */
    static final class Indexed {
        final int zone;
        final Map<ByteRange, byte[]> indexes = new HashMap<>();
        List<Admission> admissions;

        /** The fields whose column indexes are at hand. If there are any, so are the offset indexes of all. */
        final BitSet pagedFields = new BitSet();

        private final List<ByteRange> pageIndexes = new ArrayList<>();
        private final List<ByteRange> filters = new ArrayList<>();
        private int lookedUpFields;

        private Indexed(int zone, List<Admission> admissions) {
            this.zone = zone;
            this.admissions = admissions;
        }
    }

    private final ParquetPass pass;
    private final SizedCache<ByteRange, byte[]> cache;
    private final Payoff lookupsByRequest = new Payoff();

    IndexPlanner(ParquetPass pass) {
        this.pass = pass;
        cache = pass.table.indexes();
    }

    /** The row groups of some morsels from {@code first} on: at least one, and none from {@code end}. */
    List<Indexed> plan(int first, int end) {
        var run = new ArrayList<Indexed>();
        var missing = new ArrayList<ByteRange>();
        long bytes = 0;
        for (int morsel = first; morsel < end && run.size() < MOST_ROW_GROUPS && bytes < MOST_BYTES; morsel++) {
            var group = new Indexed(pass.cache.part(morsel), pass.admissions(morsel));
            chooseIndexes(group);
            for (ByteRange range : wanted(group)) {
                bytes += range.length();
                byte[] known = cache.get(range);
                if (known == null) {
                    missing.add(range);
                } else {
                    group.indexes.put(range, known);
                }
            }
            run.add(group);
        }
        Map<ByteRange, byte[]> fetched = SmallRanges.fetch(missing);
        fetched.forEach(cache::put);
        for (Indexed group : run) {
            wanted(group).stream()
                    .filter(fetched::containsKey)
                    .forEach(range -> group.indexes.put(range, fetched.get(range)));
            if (!group.indexes.keySet().containsAll(group.pageIndexes)) {
                group.pagedFields.clear();
            }
        }
        consultBloomFilters(run);
        run.forEach(group -> group.filters.forEach(group.indexes::remove));
        return run;
    }

    private static List<ByteRange> wanted(Indexed group) {
        var ranges = new ArrayList<>(group.filters);
        ranges.addAll(group.pageIndexes);
        return ranges;
    }

    private void chooseIndexes(Indexed chosen) {
        TableRowGroup group = pass.groups.get(chosen.zone);
        var ranges = new ChunkRanges(group);
        BitSet undecided = pass.choice.undecidedFields(chosen.admissions);
        BitSet fields = pass.fields(chosen.admissions);
        if (undecided.isEmpty()
                || !group.file().footer().file().isReadByRequests()
                || fields.stream().allMatch(field -> pass.isAtHand(group, field))
                || RangePlanner.bytes(fields.stream()
                                .boxed()
                                .flatMap(field -> ranges.chunks(field).stream())
                                .toList())
                        < LEAST_DATA_BYTES) {
            return;
        }
        if (undecided.stream().anyMatch(field -> BloomZone.hasFilter(group, field))) {
            var trial = BloomZone.withoutReading(pass.groups, chosen.zone);
            pass.choice.narrow(chosen.admissions, trial, _ -> {});
            chosen.lookedUpFields = trial.lookedUp().cardinality();
            trial.lookedUp().stream()
                    .forEach(field -> ranges.bloomFilter(field)
                            .filter(filter -> filter.length() <= MOST_FILTER_BYTES)
                            .ifPresent(chosen.filters::add));
        }
        undecided.stream().filter(field -> PageZones.hasIndex(group, field)).forEach(chosen.pagedFields::set);
        if (!chosen.pagedFields.isEmpty()) {
            chosen.pagedFields.stream()
                    .forEach(field -> ranges.columnIndex(field).ifPresent(chosen.pageIndexes::add));
            fields.stream().forEach(field -> ranges.offsetIndex(field).ifPresent(chosen.pageIndexes::add));
        }
    }

    private void consultBloomFilters(List<Indexed> run) {
        var byRequests = new ArrayList<Indexed>();
        for (Indexed group : run) {
            if (group.filters.stream().filter(group.indexes::containsKey).count() < group.lookedUpFields) {
                byRequests.add(group);
            } else if (group.lookedUpFields > 0) {
                consult(group, BloomZone.MAX_LOOKUPS);
            }
        }
        if (!byRequests.isEmpty() && lookupsByRequest.isWorthTrying()) {
            Concurrently.map(
                    byRequests, Concurrently.REQUESTS, group -> consult(group, MOST_LOOKUPS_BY_REQUEST), narrowed -> {
                        if (narrowed) {
                            lookupsByRequest.succeeded();
                        }
                    });
        }
    }

    /** Returns whether that ruled out a reader. */
    private boolean consult(Indexed group, int mostLookups) {
        List<Admission> before = group.admissions;
        try (FileInput file = pass.table
                .storage()
                .open(pass.groups.get(group.zone).file().footer().file())) {
            var input = new PartlyFetchedInput(group.indexes, file);
            group.admissions =
                    pass.choice.narrow(before, new BloomZone(pass.groups, group.zone, () -> input, mostLookups));
        }
        return !group.admissions.equals(before);
    }
}
