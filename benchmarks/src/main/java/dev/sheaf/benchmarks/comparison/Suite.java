package dev.sheaf.benchmarks.comparison;

import java.util.Locale;

/** What can be measured, in the order of a run: each {@link Trial} under its own name, and three more. */
enum Suite {
    TPCH,
    TPCDS,
    CLICKS,
    TABLES,
    TEXT,
    ANALYST,
    MINMAX,
    TPCH_BATCH,
    CHECKS,
    DASHBOARD,
    UNCACHED_POOL,
    POOL,
    LOADED,
    COLD,
    THREADS,
    TRIVIAL,
    START_UP;

    /** As the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
