package dev.sheaf.datasource.prune;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanOutput;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Which row groups one pass visits, in what order, and which of their rows it emits. Its workers share it. */
public final class RowGroupChoice {
    /** The rows after which dynamic filters are consulted again, in a row group that is not cut into ranges. */
    private static final int RECHECK_ROWS = 8 * Batch.CAPACITY;

    private final ScanRequest request;
    private final ScanContext context;
    private final ZoneFilter filter;
    private final Payoff ranges = new Payoff();
    private final LongAdder rowGroupsSkipped;
    private final LongAdder pagesSkipped;

    /** Whether reading rows can tighten a dynamic filter of this same pass. */
    private final boolean tightens;

    private final int[] order;

    /** The row group that a worker is reading. */
    public interface Rows {
        long rowCount();

        /**
         * Emits the rows from {@code from} up to {@code to}. Ranges ascend.
         *
         * @param wanted the fields that the output may ask for
         * @return false if the output wants no more
         */
        boolean emit(long from, long to, BitSet wanted, ScanOutput output);
    }

    public RowGroupChoice(Zones groups, ScanRequest request, ScanContext context) {
        this.request = request;
        this.context = context;
        filter =
                new ZoneFilter(request, Collections.nCopies(request.readers().size(), Admission.READ), groups, context);
        order = VisitOrder.of(filter, groups.count());
        tightens = request.readers().stream()
                .flatMap(reader -> reader.dynamicFilters().stream())
                .anyMatch(target -> VisitOrder.hasPreference(target.filter()));
        context.metrics().counter("row_groups").add(groups.count());
        rowGroupsSkipped = context.metrics().counter("row_groups_skipped");
        rowGroupsSkipped.add(groups.count() - order.length);
        pagesSkipped = context.metrics().counter("pages_skipped");
    }

    /** The row groups that static filters leave, as zones. Nobody writes to the array. */
    public int[] order() {
        return order;
    }

    /** Whether any other order would do as well. */
    public boolean isOrderFree() {
        return !tightens && context.isOrderFree();
    }

    /**
     * Gives {@code visitor} what each reader now wants of a row group, if any wants something. It may narrow that, and
     * returns false if no row was left to emit.
     */
    public void visit(int zone, ScanOutput output, Predicate<List<Admission>> visitor) {
        List<Admission> admissions = new ArrayList<>(filter.admit(zone, RowGroupChoice::countRowGroup));
        for (int i = 0; i < admissions.size(); i++) {
            if (!output.isAttached(i)) {
                admissions.set(i, Admission.SKIP);
            }
        }
        if (!ZoneFilter.isRead(admissions) || !visitor.test(admissions)) {
            rowGroupsSkipped.increment();
        }
    }

    /** What each of {@code readers} now wants of a row group, for one who looks ahead. It counts nothing. */
    public List<Admission> peek(int zone, BitSet readers) {
        List<Admission> admissions = filter.admit(zone, _ -> {});
        for (int i = readers.nextClearBit(0); i < admissions.size(); i = readers.nextClearBit(i + 1)) {
            admissions.set(i, Admission.SKIP);
        }
        return admissions;
    }

    /** Whether a join's filter, once it is known, could rule out some of the row groups and leave others. */
    public boolean mayJoinsChoose() {
        return IntStream.range(0, filter.readerCount())
                .boxed()
                .flatMap(reader -> filter.dynamicFilters(reader).stream())
                .filter(dynamic -> !VisitOrder.hasPreference(dynamic.filter()))
                .anyMatch(dynamic -> order.length < 2 || dynamic.bounds().tellApart(order[0], order[order.length - 1]));
    }

    /** What is left of {@code admissions} by more that is known of their row group, which is the only zone. */
    public List<Admission> narrow(List<Admission> admissions, Zones rowGroup) {
        return narrow(admissions, rowGroup, RowGroupChoice::countRowGroup);
    }

    /** The same, with {@code onSkip} as in {@link ZoneFilter#admit}. */
    public List<Admission> narrow(List<Admission> admissions, Zones rowGroup, Consumer<SharedBound> onSkip) {
        return new ZoneFilter(request, admissions, rowGroup, context).admit(0, onSkip);
    }

    /** The ranges of a row group that some reader now wants. It counts nothing. */
    public BitSet wantedRanges(RowRanges zones, List<Admission> ofRowGroup) {
        var finer = new ZoneFilter(request, ofRowGroup, zones, context);
        var wanted = new BitSet();
        for (int zone = 0; zone < zones.count(); zone++) {
            wanted.set(zone, ZoneFilter.isRead(finer.admit(zone, _ -> {})));
        }
        return wanted;
    }

    /** The fields whose finer statistics could still spare an admitted reader some rows. */
    public BitSet undecidedFields(List<Admission> admissions) {
        var fields = new BitSet();
        for (int i = 0; i < admissions.size(); i++) {
            if (!(admissions.get(i) instanceof Admission.Read(BitSet proven))) {
                continue;
            }
            ScanReader reader = request.readers().get(i);
            for (int position = 0;
                    request.pruning() && position < reader.filters().size();
                    position++) {
                if (!proven.get(position)
                        && ExprBounds.canJudge(reader.filters().get(position))) {
                    fields.or(reader.filters().get(position).inputs());
                }
            }
            for (FilterTarget target : reader.dynamicFilters()) {
                if (VisitOrder.hasPreference(target.filter())
                        || context.bound(target.filter()).domains() != null) {
                    target.terms().forEach(term -> fields.or(term.inputs()));
                }
            }
        }
        return fields;
    }

    /** Whether judging a row group's ranges has lately paid. */
    public boolean areRangesWorthTrying() {
        return ranges.isWorthTrying();
    }

    /**
     * Returns false if nobody wanted a row. A dynamic filter that these very rows tighten may rule out the rest of their
     * row group.
     */
    public boolean emitWhole(int zone, List<Admission> admissions, Rows rows, ScanOutput output) {
        BitSet wanted = output.admit(admissions);
        if (wanted == null) {
            return false;
        }
        long count = rows.rowCount();
        long step = tightens ? RECHECK_ROWS : count;
        long from = 0;
        while (rows.emit(from, Math.min(count, from + step), wanted, output) && from + step < count) {
            if (!ZoneFilter.isRead(filter.admit(zone, _ -> {}))) {
                break;
            }
            from += step;
        }
        return true;
    }

    /**
     * Returns false if nobody wanted a row. Neighbouring ranges that the readers want alike are emitted together, so that
     * small pages make full batches.
     */
    public boolean emitRanges(RowRanges zones, List<Admission> ofRowGroup, Rows rows, ScanOutput output) {
        var finer = new ZoneFilter(request, ofRowGroup, zones, context);
        boolean anyEmitted = false;
        long from = 0;
        int zone = 0;
        while (zone < zones.count()) {
            List<Admission> admissions = finer.admit(zone, RowGroupChoice::countPage);
            if (!admissions.equals(ofRowGroup)) {
                ranges.succeeded();
            }
            if (ZoneFilter.isRead(admissions)) {
                while (zone + 1 < zones.count()
                        && zones.end(zone) - from < (tightens ? Batch.CAPACITY : Long.MAX_VALUE)
                        && finer.admit(zone + 1, _ -> {}).equals(admissions)) {
                    zone++;
                }
                BitSet wanted = output.admit(admissions);
                if (wanted != null) {
                    rows.emit(from, zones.end(zone), wanted, output);
                    anyEmitted = true;
                }
            } else {
                pagesSkipped.increment();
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
}
