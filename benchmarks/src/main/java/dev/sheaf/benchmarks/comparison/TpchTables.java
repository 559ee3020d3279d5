package dev.sheaf.benchmarks.comparison;

import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.storage.PendingFile;
import dev.sheaf.tpch.TpchData;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The TPC-H tables as Parquet files that DuckDB wrote, so that Sheaf has no say in how they are laid out. */
final class TpchTables {
    static final List<String> NAMES =
            List.of("customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier");

    /** How the files are written. */
    enum Layout {
        DEFAULT("", ""),
        ZSTD("-zstd", ", COMPRESSION zstd"),
        SMALL_PAGES("-small-pages", ", DATA_PAGE_SIZE_LIMIT 65536");

        private final String suffix;
        private final String copyOptions;

        Layout(String suffix, String copyOptions) {
            this.suffix = suffix;
            this.copyOptions = copyOptions;
        }

        /** As the command line spells it. */
        @Override
        public String toString() {
            return this == DEFAULT ? "default" : suffix.substring(1);
        }
    }

    private TpchTables() {}

    /** A folder in {@code root}, such as {@code tpch-sf1-zstd}. The tables that it lacks are written now. */
    static Path provide(Path root, BigDecimal factor, Layout layout, PrintWriter progress)
            throws IOException, SQLException {
        Path folder = Path.of(new TpchData(root, factor).folder() + layout.suffix);
        List<String> missing = missingFrom(folder);
        if (missing.isEmpty()) {
            return folder;
        }
        progress.println("Writing " + folder);
        Files.createDirectories(folder);
        if (layout != Layout.DEFAULT) {
            rewrite(missing, provide(root, factor, Layout.DEFAULT, progress), folder, layout);
            return folder;
        }
        var generated = new TpchData(folder, factor);
        generated.generate(_ -> {});
        rewrite(missing, generated.folder(), folder, layout);
        for (String table : NAMES) {
            Files.delete(file(generated.folder(), table));
        }
        Files.delete(generated.folder());
        return folder;
    }

    static List<String> missingFrom(Path folder) {
        return NAMES.stream()
                .filter(table -> !Files.exists(file(folder, table)))
                .toList();
    }

    private static void rewrite(List<String> tables, Path from, Path to, Layout layout)
            throws IOException, SQLException {
        try (Connection duckdb = Engine.DUCKDB.connect()) {
            for (String table : tables) {
                var pending = new PendingFile(file(to, table));
                try {
                    Engine.execute(
                            duckdb,
                            "COPY (FROM " + literal(from, table) + ") TO "
                                    + SqlText.string(pending.draft().toString()) + " (FORMAT parquet"
                                    + layout.copyOptions + ")");
                    pending.publish();
                } finally {
                    pending.discard();
                }
            }
        }
    }

    /** The path of a table's file, as a string of SQL. */
    static String literal(Path folder, String table) {
        return SqlText.string(file(folder, table).toString());
    }

    private static Path file(Path folder, String table) {
        return folder.resolve(table + ".parquet");
    }
}
