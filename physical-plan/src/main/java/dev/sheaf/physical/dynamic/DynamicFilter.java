package dev.sheaf.physical.dynamic;

import java.util.List;

/**
 * Names, within a plan, a bound that one operator produces. Its value lives in the {@link SharedBound} of each
 * execution: one {@link Domain} for each term. A row is still wanted if any term's value is in that term's domain.
 *
 * @param name unique in its plan
 * @param terms for each term, the end of its values that would tighten the bound most
 */
public record DynamicFilter(String name, Use use, List<Preference> terms) {
    /** What the producer wants of a scan. Either way the filter is only a hint: unwanted rows do no harm. */
    public enum Use {
        /** Skip files, row groups and pages. */
        PRUNE,
        /** Drop single rows too. */
        FILTER_ROWS
    }

    public enum Preference {
        NONE,
        SMALLEST,
        LARGEST,
        /** NULLs, then the smallest. */
        NULLS_THEN_SMALLEST,
        /** NULLs, then the largest. */
        NULLS_THEN_LARGEST;

        public boolean isSmallest() {
            return this == SMALLEST || this == NULLS_THEN_SMALLEST;
        }

        public boolean hasNullsFirst() {
            return this == NULLS_THEN_SMALLEST || this == NULLS_THEN_LARGEST;
        }
    }
}
