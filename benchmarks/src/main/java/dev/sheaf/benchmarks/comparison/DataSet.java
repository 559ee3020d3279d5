package dev.sheaf.benchmarks.comparison;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;

/** The files that workloads read. DuckDB writes them, so that Sheaf has no say in how they are laid out. */
enum DataSet {
    TPCH,
    TPCDS,
    /** A skewed web log, in Zstd. */
    CLICKS,
    /** Unordered tables, and such rows as CSV and JSON Lines. */
    TABLES,
    /** Trades and quotes to reshape, and nested values. */
    ANALYST;

    /** Its folder under {@code root}, which appears only when it is whole. */
    Path provide(Path root, BigDecimal factor, TpchTables.Layout layout, PrintWriter progress)
            throws IOException, SQLException {
        if (this == TPCH) {
            return TpchTables.provide(root, factor, layout, progress);
        }
        String name = name().toLowerCase(Locale.ROOT);
        Path folder = root.resolve(name + "-sf" + factor.stripTrailingZeros().toPlainString());
        if (Files.notExists(folder)) {
            progress.println("Writing " + folder);
            Path draft = Files.createDirectories(folder.resolveSibling(folder.getFileName() + ".draft"));
            try (Connection duckdb = Engine.DUCKDB.connect()) {
                if (this == TPCDS) {
                    Tpcds.write(duckdb, factor, draft);
                } else {
                    Engine.execute(duckdb, "CREATE MACRO scaled(n) AS greatest(1, n * " + factor + "::DOUBLE)::BIGINT");
                    Engine.execute(duckdb, script("data/draws", draft) + script("data/" + name, draft));
                }
            }
            Files.move(draft, folder);
        }
        return folder;
    }

    /** A resource, in whose strings <code>${DATA}</code> stands for {@code folder}. */
    static String script(String name, Path folder) throws IOException {
        try (InputStream text = Objects.requireNonNull(DataSet.class.getResourceAsStream(name + ".sql"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8)
                    .replace("${DATA}", folder.toString().replace("'", "''"));
        }
    }
}
