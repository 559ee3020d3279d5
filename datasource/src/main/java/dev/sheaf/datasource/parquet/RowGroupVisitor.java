package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.prune.BloomZone;
import dev.sheaf.datasource.parquet.prune.DictionaryCheck;
import dev.sheaf.datasource.parquet.prune.PageZones;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanOutput;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * One worker of a scan. It narrows what each reader wants of a row group by ever dearer means (the footer's statistics
 * against the latest dynamic filters, bloom filters, dictionaries, page indexes) and emits the rows that are left.
 */
final class RowGroupVisitor implements Morsels.Reader {
    /** The rows after which dynamic filters are consulted again, in a row group without a page index. */
    private static final int RECHECK_ROWS = 8 * Batch.CAPACITY;

    private record ReaderCheck(int reader, int filter, DictionaryCheck check) {}

    private final RowGroupChoice choice;
    private final ScanOutput output;
    private final RowGroupReader reader;
    private final List<ReaderCheck> dictionaryChecks = new ArrayList<>();

    RowGroupVisitor(RowGroupChoice choice, ScanOutput output, RowGroupReader reader, MemoryReservation memory) {
        this.choice = choice;
        this.output = output;
        this.reader = reader;
        for (int i = 0; choice.request.pruning() && i < choice.request.readers().size(); i++) {
            List<BoundExpr> filters = choice.request.readers().get(i).filters();
            for (int filter = 0; filter < filters.size(); filter++) {
                if (DictionaryCheck.suits(filters.get(filter))) {
                    dictionaryChecks.add(new ReaderCheck(i, filter, new DictionaryCheck(filters.get(filter), memory)));
                }
            }
        }
    }

    @Override
    public void read(int morsel) {
        int zone = choice.zone(morsel);
        List<Admission> admissions = new ArrayList<>(choice.filter.admit(zone, RowGroupVisitor::countRowGroup));
        for (int i = 0; i < admissions.size(); i++) {
            if (!output.isAttached(i)) {
                admissions.set(i, Admission.SKIP);
            }
        }
        if (!ZoneFilter.isRead(admissions) || !visit(zone, admissions)) {
            choice.rowGroupsSkipped.increment();
        }
    }

    /** Returns false if no row was left to emit. */
    private boolean visit(int zone, List<Admission> admissions) {
        TableRowGroup group = choice.groups.get(zone);
        reader.moveTo(group.file(), group.index());
        consultBloomFilters(zone, admissions);
        BitSet indexed = new BitSet();
        choice.undecidedFields(admissions).stream()
                .filter(field -> PageZones.hasIndex(group, field))
                .forEach(indexed::set);
        boolean byPages = !indexed.isEmpty() && choice.pageIndexes.isWorthTrying();
        if (byPages) {
            // Before a dictionary starts the reader of its column.
            reader.useOffsetIndexes();
        }
        consultDictionaries(zone, admissions);
        if (!ZoneFilter.isRead(admissions)) {
            return false;
        }
        return byPages
                ? emitPages(new PageZones(choice.groups, zone, indexed, reader.input()), admissions)
                : emitRowGroup(zone, admissions);
    }

    private void consultBloomFilters(int zone, List<Admission> admissions) {
        TableRowGroup group = choice.groups.get(zone);
        if (choice.undecidedFields(admissions).stream().noneMatch(field -> BloomZone.hasFilter(group, field))
                || !choice.bloomFilters.isWorthTrying()) {
            return;
        }
        var lookups = new BloomZone(choice.groups, zone, reader::input);
        List<Admission> narrowed = new ZoneFilter(choice.request, admissions, lookups, choice.context)
                .admit(0, RowGroupVisitor::countRowGroup);
        if (!narrowed.equals(admissions)) {
            choice.bloomFilters.succeeded();
            Collections.copy(admissions, narrowed);
        }
    }

    private void consultDictionaries(int zone, List<Admission> admissions) {
        List<ReaderCheck> open = dictionaryChecks.stream()
                .filter(each -> admissions.get(each.reader()) instanceof Admission.Read(BitSet proven)
                        && !proven.get(each.filter())
                        && each.check().appliesTo(choice.groups, zone))
                .toList();
        if (open.isEmpty() || !choice.dictionaries.isWorthTrying()) {
            return;
        }
        for (ReaderCheck each : open) {
            if (admissions.get(each.reader()) instanceof Admission.Read) {
                DictionaryVector dictionary = reader.dictionary(each.check().field());
                if (dictionary != null && each.check().excludes(dictionary, choice.groups, zone)) {
                    choice.dictionaries.succeeded();
                    admissions.set(each.reader(), Admission.SKIP);
                }
            }
        }
    }

    /** A dynamic filter that these very rows tighten may rule out the rest of their row group. */
    private boolean emitRowGroup(int zone, List<Admission> admissions) {
        BitSet wanted = output.admit(admissions);
        if (wanted == null) {
            return false;
        }
        long rows = reader.rowCount();
        long step = choice.tightens ? RECHECK_ROWS : rows;
        long from = 0;
        while (reader.emit(from, Math.min(rows, from + step), wanted, output) && from + step < rows) {
            if (!ZoneFilter.isRead(choice.filter.admit(zone, _ -> {}))) {
                break;
            }
            from += step;
        }
        return true;
    }

    /** Neighbouring zones that the readers want alike are emitted together, so that small pages make full batches. */
    private boolean emitPages(PageZones zones, List<Admission> ofRowGroup) {
        var filter = new ZoneFilter(choice.request, ofRowGroup, zones, choice.context);
        boolean anyEmitted = false;
        long from = 0;
        int zone = 0;
        while (zone < zones.count()) {
            List<Admission> admissions = filter.admit(zone, RowGroupVisitor::countPage);
            if (!admissions.equals(ofRowGroup)) {
                choice.pageIndexes.succeeded();
            }
            if (ZoneFilter.isRead(admissions)) {
                while (zone + 1 < zones.count()
                        && zones.end(zone) - from < (choice.tightens ? Batch.CAPACITY : Long.MAX_VALUE)
                        && filter.admit(zone + 1, _ -> {}).equals(admissions)) {
                    zone++;
                }
                BitSet wanted = output.admit(admissions);
                if (wanted != null) {
                    reader.emit(from, zones.end(zone), wanted, output);
                    anyEmitted = true;
                }
            } else {
                choice.pagesSkipped.increment();
            }
            from = zones.end(zone++);
        }
        return anyEmitted;
    }

    private static void countRowGroup(SharedBound bound) {
        bound.rowGroupsSkipped().increment();
    }

    private static void countPage(SharedBound bound) {
        bound.pagesSkipped().increment();
    }

    @Override
    public void close() {
        reader.close();
    }
}
