package dev.sheaf.streams.recurring;

import dev.sheaf.exec.time.Timeline;
import java.math.BigInteger;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Recurring queries that fall due together, with no other. Periods of 10 and 60 seconds make two kinds: both queries
 * every 60 seconds, and the first alone at the other five multiples of 10.
 *
 * @param cadence at whose multiples it runs, except those where a larger kind does
 */
public record BatchKind(Duration cadence, List<RecurringQuery> queries, double perSecond) {
    /** Periods without common factors make a kind of every subset. The rarest are left out. */
    private static final int MAX_KINDS = 64;

    /** By ascending cadence. */
    public static List<BatchKind> of(List<RecurringQuery> queries) {
        List<Long> cadences = commonMultiples(
                queries.stream().map(RecurringQuery::periodMicros).distinct().toList());
        var kinds = new ArrayDeque<BatchKind>();
        var frequencies = new LinkedHashMap<Long, Double>();
        for (long cadence : cadences.reversed()) {
            double perSecond = (double) Timeline.MICROS_PER_SECOND / (double) cadence;
            for (Map.Entry<Long, Double> larger : frequencies.entrySet()) {
                perSecond -= larger.getKey() % cadence == 0 ? larger.getValue() : 0;
            }
            frequencies.put(cadence, perSecond);
            kinds.addFirst(new BatchKind(
                    Duration.of(cadence, ChronoUnit.MICROS),
                    queries.stream()
                            .filter(query -> cadence % query.periodMicros() == 0)
                            .toList(),
                    perSecond));
        }
        return List.copyOf(kinds);
    }

    /** The periods, and the smallest of the least common multiples of their subsets, in ascending order. */
    private static List<Long> commonMultiples(List<Long> periods) {
        var found = new TreeSet<>(periods);
        var pending = new TreeSet<>(periods);
        while (!pending.isEmpty() && found.headSet(pending.first()).size() < MAX_KINDS) {
            var cadence = BigInteger.valueOf(pending.removeFirst());
            for (long period : periods) {
                var other = BigInteger.valueOf(period);
                BigInteger multiple = cadence.divide(cadence.gcd(other)).multiply(other);
                if (multiple.bitLength() < Long.SIZE && found.add(multiple.longValue())) {
                    pending.add(multiple.longValue());
                }
            }
        }
        return found.stream()
                .filter(cadence -> !pending.contains(cadence) || periods.contains(cadence))
                .toList();
    }
}
