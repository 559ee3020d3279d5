package dev.sheaf.benchmarks.comparison;

import java.util.Locale;

/** What can be measured, in the order of a run. */
enum Suite {
    TPCH,
    TPCH_BATCH,
    DASHBOARD,
    CHECKS,
    MINMAX,
    THREADS,
    TRIVIAL,
    START_UP;

    /** As the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
