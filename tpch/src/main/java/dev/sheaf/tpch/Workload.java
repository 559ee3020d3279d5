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
        return split(TpchQuery.resource(name().toLowerCase(Locale.ROOT) + ".sql"));
    }

    /** The queries of a script in which each ends a line with its semicolon, and comments have lines of their own. */
    public static List<String> split(String script) {
        return Arrays.stream(script.replaceAll("(?m)^--.*", "").split("(?m);$"))
                .map(String::strip)
                .filter(query -> !query.isEmpty())
                .toList();
    }
}
