package dev.sheaf.datasource.prune;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.scan.FilterTarget;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of a dynamic filter's terms in some zones. They are derived once, so that checking a zone against the
 * filter's latest value takes a comparison or two.
 */
public final class TargetBounds {
    private final Bounds[][] terms;
    private final List<Lookup> lookups;

    public TargetBounds(FilterTarget target, Zones zones) {
        terms = target.terms().stream().map(term -> ExprBounds.of(term, zones)).toArray(Bounds[][]::new);
        lookups = target.terms().stream().map(term -> Lookup.of(term, zones)).toList();
    }

    /** Whether a row of the zone may be wanted. {@code domains} is null while the filter has no value. */
    public boolean wants(int zone, @Nullable List<Domain> domains) {
        if (domains == null) {
            return true;
        }
        for (int term = 0; term < terms.length; term++) {
            if (terms[term][zone].overlaps(domains.get(term)) && mayHoldKey(term, zone, domains.get(term))) {
                return true;
            }
        }
        return false;
    }

    private boolean mayHoldKey(int term, int zone, Domain domain) {
        Bounds bounds = terms[term][zone];
        List<Scalar> keys = domain.keys() == null ? List.of() : domain.keys().few();
        if (keys.isEmpty() || (bounds.nulls() && domain.nulls())) {
            return true;
        }
        return keys.stream()
                .anyMatch(key -> bounds.mayBe(key) && lookups.get(term).mayContain(zone, key));
    }

    /** Whether some term's values in one zone lie apart from those in the other. */
    boolean tellApart(int one, int other) {
        return Arrays.stream(terms)
                .anyMatch(term -> !mayStartIn(term[one], term[other]) && !mayStartIn(term[other], term[one]));
    }

    private static boolean mayStartIn(Bounds bounds, Bounds other) {
        Scalar least = bounds.hasValues() ? bounds.ranges().getFirst().min() : null;
        return least == null || other.mayBe(least);
    }

    Bounds[] term(int term) {
        return terms[term];
    }
}
