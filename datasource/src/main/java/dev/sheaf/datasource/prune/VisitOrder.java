package dev.sheaf.datasource.prune;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.dynamic.DynamicFilter;
import dev.sheaf.physical.dynamic.DynamicFilter.Preference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a scan visits its zones: most promising first, so that dynamic filters tighten early.
 *
 * <p>Each term with a preference ranks the zones, and the terms take turns to name their best zone that is still
 * unvisited. For {@code min(a), max(a)} over five zones in ascending order of {@code a}, that gives 0, 4, 1, 3, 2. A zone
 * without bounds ranks first: it will be read whatever happens, and may tighten the filter for the others.
 */
public final class VisitOrder {
    private VisitOrder() {}

    /** The zones that static filters leave to any reader. A reader without a preference keeps them in table order. */
    public static int[] of(ZoneFilter filter, int zoneCount) {
        for (int reader = 0; reader < filter.readerCount(); reader++) {
            if (filter.dynamicFilters(reader).stream().noneMatch(dynamic -> hasPreference(dynamic.filter()))) {
                return inTableOrder(filter, zoneCount);
            }
        }
        List<int[]> rankings = new ArrayList<>();
        for (int reader = 0; reader < filter.readerCount(); reader++) {
            for (ZoneFilter.Dynamic dynamic : filter.dynamicFilters(reader)) {
                List<Preference> preferences = dynamic.filter().terms();
                for (int term = 0; term < preferences.size(); term++) {
                    if (preferences.get(term) != Preference.NONE) {
                        rankings.add(rank(filter, reader, dynamic.bounds().term(term), preferences.get(term)));
                    }
                }
            }
        }
        return takeTurns(rankings, zoneCount);
    }

    /** Whether the filter's value depends on the rows that the scan has read so far. */
    public static boolean hasPreference(DynamicFilter filter) {
        return filter.terms().stream().anyMatch(preference -> preference != Preference.NONE);
    }

    private static int[] inTableOrder(ZoneFilter filter, int zoneCount) {
        var wanted = new BitSet(zoneCount);
        for (int reader = 0; reader < filter.readerCount(); reader++) {
            for (int zone = 0; zone < zoneCount; zone++) {
                if (filter.passesStatics(reader, zone)) {
                    wanted.set(zone);
                }
            }
        }
        return wanted.stream().toArray();
    }

    /** Lower tiers come first, and within a tier the better {@code best}. */
    private record Promise(int zone, int tier, @Nullable Scalar best) {}

    private static int[] rank(ZoneFilter filter, int reader, Bounds[] bounds, Preference preference) {
        boolean smallest = preference.isSmallest();
        boolean nullsFirst = preference.hasNullsFirst();
        Comparator<Scalar> better = smallest ? Comparator.naturalOrder() : Comparator.reverseOrder();
        Comparator<@Nullable Scalar> unknownFirst = Comparator.nullsFirst(better);
        List<Promise> promises = new ArrayList<>(bounds.length);
        for (int zone = 0; zone < bounds.length; zone++) {
            if (filter.passesStatics(reader, zone)) {
                int tier = nullsFirst && bounds[zone].nulls() ? 0 : bounds[zone].hasValues() ? 1 : 2;
                promises.add(new Promise(zone, tier, bestEnd(bounds[zone], smallest)));
            }
        }
        promises.sort((one, other) -> one.tier() != other.tier()
                ? one.tier() - other.tier()
                : unknownFirst.compare(one.best(), other.best()));
        return promises.stream().mapToInt(Promise::zone).toArray();
    }

    /** The first range holds the numbers. A NaN that is merely possible is so in every zone, and tells none apart. */
    private static @Nullable Scalar bestEnd(Bounds bounds, boolean smallest) {
        if (!bounds.hasValues()) {
            return null;
        }
        Range numbers = bounds.ranges().getFirst();
        return smallest ? numbers.min() : numbers.max();
    }

    private static int[] takeTurns(List<int[]> rankings, int zoneCount) {
        var order = new int[zoneCount];
        var visited = new boolean[zoneCount];
        var positions = new int[rankings.size()];
        int count = 0;
        int countBefore;
        do {
            countBefore = count;
            for (int turn = 0; turn < positions.length; turn++) {
                int[] ranking = rankings.get(turn);
                while (positions[turn] < ranking.length && visited[ranking[positions[turn]]]) {
                    positions[turn]++;
                }
                if (positions[turn] < ranking.length) {
                    order[count] = ranking[positions[turn]];
                    visited[order[count++]] = true;
                }
            }
        } while (count > countBefore);
        return Arrays.copyOf(order, count);
    }
}
