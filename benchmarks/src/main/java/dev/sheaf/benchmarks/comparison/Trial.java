package dev.sheaf.benchmarks.comparison;

import dev.sheaf.tpch.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A workload, and how its queries are sent. */
enum Trial {
    TPCH("TPC-H", DataSet.TPCH, Sending.SINGLY, Cache.OFF),
    TPCDS("TPC-DS", DataSet.TPCDS, Sending.SINGLY, Cache.OFF),
    CLICKS("Web log", DataSet.CLICKS, Sending.SINGLY, Cache.OFF),
    TABLES("Groups, windows and joins", DataSet.TABLES, Sending.SINGLY, Cache.OFF),
    TEXT("CSV and JSON", DataSet.TABLES, Sending.SINGLY, Cache.OFF),
    ANALYST("Reshaping, JSON and lambdas", DataSet.ANALYST, Sending.SINGLY, Cache.OFF),
    MINMAX("MIN/MAX", DataSet.TPCH, Sending.SINGLY, Cache.OFF),
    TPCH_BATCH("TPC-H as one batch", DataSet.TPCH, Sending.AS_BATCH, Cache.OFF),
    CHECKS("Data checks as one batch", DataSet.TPCH, Sending.AS_BATCH, Cache.OFF),
    DASHBOARD("Dashboard as one batch", DataSet.TPCH, Sending.AS_BATCH, Cache.OFF),
    UNCACHED_POOL("Dashboard from 32 clients", DataSet.TPCH, Sending.FROM_POOL, Cache.OFF),
    POOL("Dashboard from 32 clients", DataSet.TPCH, Sending.FROM_POOL, Cache.ON),
    LOADED("TPC-H, against DuckDB's tables", DataSet.TPCH, Sending.SINGLY, Cache.ON),
    COLD("TPC-H, first pass in a new JVM", DataSet.TPCH, Sending.SINGLY, Cache.ON);

    private static final int POOL_SIZE = 32;

    private enum Sending {
        SINGLY,
        AS_BATCH,
        /** Each connection takes the next query when it has read its last answer. */
        FROM_POOL
    }

    /** Sheaf's column cache. Figures with and without it are never mixed. */
    enum Cache {
        OFF("Without the column cache"),
        ON("With default settings");

        final String title;

        Cache(String title) {
            this.title = title;
        }
    }

    final String title;
    final DataSet data;
    final Cache cache;
    private final Sending sending;

    Trial(String title, DataSet data, Sending sending, Cache cache) {
        this.title = title;
        this.data = data;
        this.sending = sending;
        this.cache = cache;
    }

    boolean isTimedAsOne() {
        return sending != Sending.SINGLY;
    }

    int connections() {
        return sending == Sending.FROM_POOL ? POOL_SIZE : 1;
    }

    /** The groups of queries that are timed, each as a whole. */
    List<List<String>> units(Path folder) throws IOException {
        List<String> queries = switch (this) {
            case TPCH, TPCH_BATCH, LOADED, COLD -> Workload.TPCH.queries();
            case DASHBOARD, UNCACHED_POOL, POOL -> Workload.DASHBOARD.queries();
            case CHECKS -> Workload.QUALITY.queries();
            case MINMAX -> Workload.MINMAX.queries();
            case TPCDS -> Tpcds.queries();
            case CLICKS, TABLES, TEXT, ANALYST ->
                Workload.split(DataSet.script("queries/" + name().toLowerCase(Locale.ROOT), folder));
        };
        return isTimedAsOne()
                ? List.of(queries)
                : queries.stream().map(List::of).toList();
    }
}
