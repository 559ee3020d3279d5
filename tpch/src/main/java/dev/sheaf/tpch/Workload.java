package dev.sheaf.tpch;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The sets of queries over the TPC-H tables that Sheaf is measured on. */
public enum Workload {
    /** The 22 queries of the specification. */
    TPCH,
    /** The 32 panels of a sales dashboard. */
    DASHBOARD,
    /** 40 data checks. */
    QUALITY,
    /** Ungrouped MIN and MAX that footers alone cannot answer. */
    MINMAX;

    public List<String> queries() {
        if (this == TPCH) {
            return TpchQuery.all().stream().map(TpchQuery::sql).toList();
        }
        String script =
                TpchQuery.resource(name().toLowerCase(Locale.ROOT) + ".sql").replaceAll("(?m)^--.*", "");
        return Arrays.stream(script.split("(?m);$"))
                .map(String::strip)
                .filter(query -> !query.isEmpty())
                .toList();
    }
}
