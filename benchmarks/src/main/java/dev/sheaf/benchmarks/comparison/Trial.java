package dev.sheaf.benchmarks.comparison;

import dev.sheaf.tpch.Workload;
import java.util.List;

/** A workload, and whether its queries are sent one at a time or as one batch. */
record Trial(String title, Workload workload, boolean isBatch) {
    static final Trial TPCH = new Trial("TPC-H, one query at a time", Workload.TPCH, false);
    static final Trial TPCH_BATCH = new Trial("TPC-H as one batch", Workload.TPCH, true);
    static final Trial DASHBOARD = new Trial("Dashboard as one batch", Workload.DASHBOARD, true);
    static final Trial CHECKS = new Trial("Data checks as one batch", Workload.QUALITY, true);
    static final Trial MINMAX = new Trial("MIN/MAX, one query at a time", Workload.MINMAX, false);

    /** The groups of queries that are timed, each as a whole. */
    List<List<String>> units() {
        List<String> queries = workload.queries();
        return isBatch ? List.of(queries) : queries.stream().map(List::of).toList();
    }
}
