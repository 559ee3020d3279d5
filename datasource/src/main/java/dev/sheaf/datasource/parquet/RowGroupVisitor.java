package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.cache.CachedColumns;
import dev.sheaf.datasource.format.RemoteScan;
import dev.sheaf.datasource.held.BlockZones;
import dev.sheaf.datasource.held.HeldChunk;
import dev.sheaf.datasource.parquet.prune.BloomZone;
import dev.sheaf.datasource.parquet.prune.DictionaryCheck;
import dev.sheaf.datasource.parquet.prune.PageZones;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.datasource.prune.RowGroupChoice;
import dev.sheaf.datasource.prune.RowRanges;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanOutput;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One worker of a scan. It narrows what each reader wants of a row group by ever dearer means (the footer's statistics
 * against the latest dynamic filters, bloom filters, dictionaries, page indexes) and emits the rows that are left. A
 * cached chunk brings its own dictionary, and a zone map in place of the page index.
 */
final class RowGroupVisitor implements Morsels.Reader {
    private static final int MAX_ROWS_TO_SEARCH = 128 << 10;

    private record ReaderCheck(int reader, int filter, DictionaryCheck check) {}

    private final ParquetPass pass;
    private final RowGroupChoice choice;
    private final ScanOutput output;
    private final RowGroupReader reader;
    private final CachedColumns columns;
    private final RowGroupBatches batches;
    private final List<ReaderCheck> dictionaryChecks = new ArrayList<>();

    RowGroupVisitor(ParquetPass pass, ScanOutput output, MemoryReservation memory) {
        this.pass = pass;
        this.output = output;
        choice = pass.choice;
        reader = new RowGroupReader(pass, memory);
        columns = new CachedColumns(pass.cache, reader, memory);
        batches = new RowGroupBatches(pass.table.fields(), reader, columns, memory);
        for (int i = 0; pass.request.pruning() && i < pass.request.readers().size(); i++) {
            List<BoundExpr> filters = pass.request.readers().get(i).filters();
            for (int filter = 0; filter < filters.size(); filter++) {
                if (DictionaryCheck.suits(filters.get(filter))) {
                    dictionaryChecks.add(new ReaderCheck(i, filter, new DictionaryCheck(filters.get(filter), memory)));
                }
            }
        }
    }

    @Override
    public void read(int morsel) {
        ParquetPass.Remote remote = pass.remote;
        if (remote == null) {
            choice.visit(pass.cache.part(morsel), output, admissions -> read(morsel, admissions, null));
            return;
        }
        try {
            if (remote.planner().isWanted(morsel)) {
                RemoteScan.awaitDue(remote.ahead(), morsel, output);
            }
            choice.visit(pass.cache.part(morsel), output, admissions -> {
                remote.ahead().enter(morsel);
                return read(morsel, admissions, remote.planner().take(morsel));
            });
        } finally {
            remote.planner().take(morsel);
            remote.ahead().leave(morsel);
        }
    }

    private boolean read(int morsel, List<Admission> admissions, @Nullable FetchedGroup fetched) {
        int zone = pass.cache.part(morsel);
        reader.moveTo(morsel, pass.groups.get(zone), fetched);
        try {
            columns.enter(zone);
            boolean anyEmitted = visit(zone, admissions, fetched);
            if (fetched != null && pass.remote != null) {
                pass.remote.planner().noteUse(fetched, reader.usedFields());
            }
            columns.finish(IntStream.range(0, admissions.size()).noneMatch(output::isAttached));
            return anyEmitted;
        } finally {
            columns.leave();
        }
    }

    /** Returns false if no row was left to emit. */
    private boolean visit(int zone, List<Admission> admissions, @Nullable FetchedGroup fetched) {
        TableRowGroup group = pass.groups.get(zone);
        if (fetched == null) {
            consultBloomFilters(zone, admissions);
        } else {
            fetched.narrow(admissions);
        }
        BitSet undecided = choice.undecidedFields(admissions);
        BitSet indexed = new BitSet();
        undecided.stream().filter(field -> PageZones.hasIndex(group, field)).forEach(indexed::set);
        // Indexes that were not fetched ahead are not worth a request, and those that were may have left pages behind.
        boolean mayUseIndexes = fetched == null || fetched.hasPageIndexes();
        boolean lacksPages = fetched != null && !fetched.partial().isEmpty();
        boolean byPages =
                lacksPages || (mayUseIndexes && indexed.stream().anyMatch(field -> columns.chunk(field) == null));
        var blocks = new BlockZones(group.rowCount(), columns::chunk);
        boolean byRanges = lacksPages || ((byPages || blocks.tellApart(undecided)) && choice.areRangesWorthTrying());
        if (byRanges && mayUseIndexes) {
            // Before a dictionary starts the reader of its column.
            reader.useOffsetIndexes();
        }
        consultDictionaries(zone, admissions);
        if (!ZoneFilter.isRead(admissions)) {
            return false;
        }
        if (!byRanges) {
            return choice.emitWhole(zone, admissions, batches, output);
        }
        RowRanges ranges = byPages ? new PageZones(pass.groups, zone, indexed, reader.input()) : blocks;
        return choice.emitRanges(ranges, admissions, batches, output);
    }

    private void consultBloomFilters(int zone, List<Admission> admissions) {
        TableRowGroup group = pass.groups.get(zone);
        if (choice.undecidedFields(admissions).stream()
                        .noneMatch(field -> BloomZone.hasFilter(group, field) && !isCheaperFromCache(field))
                || !pass.bloomFilters.isWorthTrying()) {
            return;
        }
        List<Admission> narrowed =
                choice.narrow(admissions, new BloomZone(pass.groups, zone, reader::input, BloomZone.MAX_LOOKUPS));
        if (!narrowed.equals(admissions)) {
            pass.bloomFilters.succeeded();
            Collections.copy(admissions, narrowed);
        }
    }

    /** Whether a value is found in a cached chunk with less work than it takes to read the chunk's bloom filter. */
    private boolean isCheaperFromCache(int field) {
        HeldChunk chunk = columns.chunk(field);
        return chunk != null
                && (chunk.hasDictionary()
                        || chunk.rows() <= MAX_ROWS_TO_SEARCH
                        || !chunk.zones().blocks().isEmpty());
    }

    private boolean hasDictionary(DictionaryCheck check, int zone) {
        HeldChunk chunk = columns.chunk(check.field());
        return chunk == null ? check.appliesTo(pass.groups, zone) : chunk.hasDictionary();
    }

    private void consultDictionaries(int zone, List<Admission> admissions) {
        List<ReaderCheck> open = dictionaryChecks.stream()
                .filter(each -> admissions.get(each.reader()) instanceof Admission.Read(BitSet proven)
                        && !proven.get(each.filter())
                        && hasDictionary(each.check(), zone))
                .toList();
        if (open.isEmpty() || !pass.dictionaries.isWorthTrying()) {
            return;
        }
        for (ReaderCheck each : open) {
            if (admissions.get(each.reader()) instanceof Admission.Read) {
                int field = each.check().field();
                DictionaryVector dictionary =
                        columns.chunk(field) == null ? reader.dictionary(field) : columns.dictionary(field);
                if (dictionary != null && each.check().excludes(dictionary, pass.groups, zone)) {
                    pass.dictionaries.succeeded();
                    admissions.set(each.reader(), Admission.SKIP);
                }
            }
        }
    }

    @Override
    public void close() {
        reader.close();
    }
}
