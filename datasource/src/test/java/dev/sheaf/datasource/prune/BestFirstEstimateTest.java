package dev.sheaf.datasource.prune;

import static dev.sheaf.datasource.prune.Fixtures.A;
import static dev.sheaf.datasource.prune.Fixtures.B;
import static dev.sheaf.datasource.prune.Fixtures.between;
import static dev.sheaf.datasource.prune.Fixtures.compare;
import static dev.sheaf.datasource.prune.Fixtures.integer;
import static dev.sheaf.datasource.prune.Fixtures.orNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.prune.Fixtures.ListedZones;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import dev.sheaf.physical.scan.BestRows;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Four zones of 100 rows, ranked by {@code a}. A tenth of the rows pass a filter on {@code b}, of which nothing is known. */
class BestFirstEstimateTest {
    private static final List<Bounds> CLUSTERED =
            List.of(between(0, 9), between(10, 19), between(20, 29), between(30, 39));
    private static final List<Bounds> OVERLAPPING =
            List.of(between(0, 36), between(1, 37), between(2, 38), between(3, 39));
    private static final List<BoundExpr> UNFILTERED = List.of();
    private static final List<BoundExpr> FILTERED = List.of(compare(B, Comparison.EQUAL, integer(1)));

    @Test
    void clusteredZonesAreReadUntilTheyYieldEnoughRows() {
        assertThat(shareRead(CLUSTERED, largest(1, FILTERED))).isEqualTo(0.25);
        assertThat(shareRead(CLUSTERED, largest(15, FILTERED))).isEqualTo(0.5);
        assertThat(shareRead(CLUSTERED, largest(41, FILTERED))).isEqualTo(1);
        assertThat(shareRead(CLUSTERED, largest(100, UNFILTERED))).isEqualTo(0.25);
    }

    @Test
    void overlappingZonesAreSparedOnlyWithoutAFilter() {
        assertThat(shareRead(OVERLAPPING, largest(1, FILTERED))).isEqualTo(1);
        assertThat(shareRead(OVERLAPPING, largest(1, UNFILTERED))).isEqualTo(0.25);
        assertThat(shareRead(OVERLAPPING, largest(3, UNFILTERED))).isEqualTo(0.75);
    }

    @Test
    void aFilterThatEveryRowPassesIsNone() {
        assertThat(shareRead(OVERLAPPING, largest(1, List.of(compare(A, Comparison.LESS, integer(50))))))
                .isEqualTo(0.25);
    }

    @Test
    void aConditionSparesNoZoneThatAFilterWould() {
        List<BoundExpr> low = List.of(compare(A, Comparison.LESS, integer(20)));
        assertThat(shareRead(CLUSTERED, largest(1, low)))
                .as("one of the two left")
                .isEqualTo(0.5);
        assertThat(shareRead(CLUSTERED, new BestRows(A, Preference.LARGEST, 1, false, UNFILTERED, low, 0.1)))
                .isEqualTo(0.75);
    }

    @Test
    void tiesAndLeadingNullsKeepZonesWanted() {
        List<Bounds> alike = Collections.nCopies(4, orNull(between(0, 9)));
        assertThat(shareRead(alike, unfiltered(Preference.SMALLEST, false))).isEqualTo(0.25);
        assertThat(shareRead(alike, unfiltered(Preference.SMALLEST, true))).isEqualTo(1);
        assertThat(shareRead(alike, unfiltered(Preference.NULLS_THEN_SMALLEST, false)))
                .isEqualTo(1);
    }

    @Test
    void aZoneWithoutBoundsIsReadAndOneWithoutValuesIsNot() {
        List<Bounds> zones = List.of(Bounds.UNKNOWN, Bounds.ONLY_NULL, between(0, 9), between(10, 19));
        assertThat(shareRead(zones, largest(1, UNFILTERED))).isEqualTo(0.5);
    }

    private static BestRows largest(int count, List<BoundExpr> filters) {
        return new BestRows(A, Preference.LARGEST, count, false, filters, List.of(), 0.1);
    }

    private static BestRows unfiltered(Preference end, boolean keepsTies) {
        return new BestRows(A, end, 1, keepsTies, UNFILTERED, List.of(), 0.1);
    }

    private static double shareRead(List<Bounds> zones, BestRows wanted) {
        return BestFirstEstimate.shareRead(
                wanted, new ListedZones(List.of(zones, Collections.nCopies(4, Bounds.UNKNOWN)), Set.of()), 400);
    }
}
