package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.prune.RowGroups;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.datasource.prune.Payoff;
import dev.sheaf.datasource.prune.VisitOrder;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * What the workers of one pass share: which row groups it visits and in what order, and what it has learned about the
 * ways of pruning that cost a read.
 */
final class RowGroupChoice {
    final RowGroups groups;
    final ScanRequest request;
    final ScanContext context;
    final ZoneFilter filter;
    final Payoff bloomFilters = new Payoff();
    final Payoff dictionaries = new Payoff();
    final Payoff pageIndexes = new Payoff();
    final LongAdder rowGroupsSkipped;
    final LongAdder pagesSkipped;

    /** Whether reading rows can tighten a dynamic filter of this same pass. */
    final boolean tightens;

    private final int[] order;

    RowGroupChoice(RowGroups groups, ScanRequest request, ScanContext context) {
        this.groups = groups;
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

    int count() {
        return order.length;
    }

    /** The morsel's place in {@link #groups}. */
    int zone(int morsel) {
        return order[morsel];
    }

    /** The fields whose finer statistics could still spare an admitted reader some rows. */
    BitSet undecidedFields(List<Admission> admissions) {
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
}
