package dev.sheaf.datasource.prune;

import static dev.sheaf.datasource.prune.Fixtures.A;
import static dev.sheaf.datasource.prune.Fixtures.between;
import static dev.sheaf.datasource.prune.Fixtures.compare;
import static dev.sheaf.datasource.prune.Fixtures.integer;
import static dev.sheaf.datasource.prune.Fixtures.orNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.prune.Fixtures.ListedZones;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.metrics.Metrics;
import dev.sheaf.physical.scan.Admission;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ZoneFilterTest {
    private static final Zones ASCENDING =
            ListedZones.ofOneField(between(0, 9), between(10, 19), between(20, 29), between(30, 39), between(40, 49));
    private static final List<BoundExpr> ABOVE_15 = List.of(compare(A, Comparison.GREATER, integer(15)));

    private final SharedBound shared = new SharedBound();

    private static ScanReader reader(List<BoundExpr> filters, Preference... terms) {
        var filter = new DynamicFilter("f", DynamicFilter.Use.PRUNE, List.of(terms));
        var target = new FilterTarget(filter, Collections.nCopies(terms.length, A));
        return new ScanReader(List.of(A), filters, terms.length == 0 ? List.of() : List.of(target));
    }

    private ZoneFilter filter(Zones zones, boolean pruning, ScanReader... readers) {
        var context = new ScanContext() {
            @Override
            public Metrics metrics() {
                return new Metrics();
            }

            @Override
            public SharedBound bound(DynamicFilter filter) {
                return shared;
            }
        };
        List<Admission> known = Collections.nCopies(readers.length, Admission.READ);
        return new ZoneFilter(new ScanRequest(List.of(readers), pruning), known, zones, context);
    }

    private int[] order(Zones zones, ScanReader... readers) {
        return VisitOrder.of(filter(zones, true, readers), zones.count());
    }

    @Test
    void eachReaderHasItsOwnAdmission() {
        ZoneFilter filter = filter(ASCENDING, true, reader(ABOVE_15), reader(List.of()));
        assertThat(filter.admit(0, _ -> {})).containsExactly(Admission.SKIP, Admission.READ);
        assertThat(filter.admit(1, _ -> {})).containsExactly(Admission.READ, Admission.READ);
        assertThat(filter.admit(2, _ -> {}))
                .containsExactly(new Admission.Read(BitSet.valueOf(new long[] {1})), Admission.READ);
    }

    @Test
    void withoutPruningStaticFiltersDecideNothing() {
        ZoneFilter filter = filter(ASCENDING, false, reader(ABOVE_15));
        assertThat(filter.admit(0, _ -> {})).containsExactly(Admission.READ);
        assertThat(filter.admit(2, _ -> {})).containsExactly(Admission.READ);
    }

    @Test
    void zoneIsWantedWhileAnyTermMayImprove() {
        ZoneFilter filter = filter(ASCENDING, true, reader(List.of(), Preference.SMALLEST, Preference.LARGEST));
        List<SharedBound> skips = new ArrayList<>();
        assertThat(filter.admit(2, skips::add)).containsExactly(Admission.READ);
        shared.publish(List.of(Domain.below(integer(10), false, false), Domain.above(integer(39), true, false)));
        assertThat(IntStream.range(0, 5)
                        .filter(zone -> ZoneFilter.isRead(filter.admit(zone, skips::add)))
                        .toArray())
                .containsExactly(0, 3, 4);
        assertThat(skips).containsExactly(shared, shared);
    }

    @Test
    void termsAndReadersTakeTurns() {
        assertThat(order(ASCENDING, reader(List.of(), Preference.SMALLEST, Preference.LARGEST)))
                .containsExactly(0, 4, 1, 3, 2);
        assertThat(order(ASCENDING, reader(List.of(), Preference.LARGEST), reader(ABOVE_15, Preference.SMALLEST)))
                .containsExactly(4, 1, 3, 2, 0);
    }

    @Test
    void readerWithoutPreferenceKeepsTableOrder() {
        assertThat(order(ASCENDING, reader(ABOVE_15, Preference.LARGEST), reader(ABOVE_15, Preference.NONE)))
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void unknownBoundsComeFirstAndNullsWhereTheySort() {
        var unbounded = new Bounds(false, List.of(Range.ALL));
        Zones zones = ListedZones.ofOneField(Bounds.ONLY_NULL, between(5, 6), orNull(between(1, 2)), unbounded);
        assertThat(order(zones, reader(List.of(), Preference.LARGEST))).containsExactly(3, 1, 2, 0);
        assertThat(order(zones, reader(List.of(), Preference.NULLS_THEN_LARGEST)))
                .containsExactly(0, 2, 3, 1);
    }
}
