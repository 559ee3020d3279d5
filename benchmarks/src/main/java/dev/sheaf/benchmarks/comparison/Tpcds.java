package dev.sheaf.benchmarks.comparison;

import dev.sheaf.database.catalog.SqlText;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** TPC-DS: its tables from Trino's generator, and its queries from Spark's test jar, since they are not the project's. */
final class Tpcds {
    /** The system property that names that jar. */
    static final String JAR = "sheaf.tpcds.jar";

    private static final int QUERIES = 99;

    private Tpcds() {}

    static void write(Connection duckdb, BigDecimal factor, Path folder) throws IOException, SQLException {
        Session generator = Session.getDefaultSession().withScale(factor.doubleValue());
        for (Table table : Table.getBaseTables()) {
            if (!table.isChild() && table != Table.DBGEN_VERSION) {
                // Returns are generated along with their sales.
                List<Table> family = table.hasChild() ? List.of(table, table.getChild()) : List.of(table);
                try (Writer sales = Files.newBufferedWriter(folder.resolve("0.tbl"));
                        Writer returns = Files.newBufferedWriter(folder.resolve("1.tbl"))) {
                    for (List<List<String>> rows : Results.constructResults(table, generator)) {
                        sales.write(line(rows.getFirst()));
                        returns.write(rows.size() > 1 ? line(rows.getLast()) : "");
                    }
                }
                for (int member = 0; member < family.size(); member++) {
                    convert(duckdb, family.get(member), folder.resolve(member + ".tbl"));
                }
            }
        }
        Files.delete(folder.resolve("0.tbl"));
        Files.delete(folder.resolve("1.tbl"));
    }

    private static String line(List<String> cells) {
        return cells.stream().map(cell -> Objects.toString(cell, "")).collect(Collectors.joining("|")) + "\n";
    }

    private static void convert(Connection duckdb, Table table, Path text) throws SQLException {
        String columns = Arrays.stream(table.getColumns())
                .map(column -> column.getName() + ": '" + type(column.getType()) + "'")
                .collect(Collectors.joining(", "));
        Engine.execute(
                duckdb,
                "COPY (FROM read_csv(" + SqlText.string(text.toString())
                        + ", delim = '|', auto_detect = false, columns = {" + columns + "})) TO "
                        + TpchTables.literal(Objects.requireNonNull(text.getParent()), table.getName()));
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ","
                        + type.getScale().orElseThrow() + ")";
            default -> type.getBase().name();
        };
    }

    /** The 99 queries, and then the second parts of the four that have two. */
    static List<String> queries() throws IOException {
        var queries = new ArrayList<String>();
        var secondParts = new ArrayList<String>();
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(System.getProperty(JAR)))) {
            for (int number = 1; number <= QUERIES; number++) {
                String name = "tpcds/q" + number;
                boolean isWhole = Files.exists(jar.getPath(name + ".sql"));
                queries.add(query(jar.getPath(name + (isWhole ? ".sql" : "a.sql"))));
                if (!isWhole) {
                    secondParts.add(query(jar.getPath(name + "b.sql")));
                }
            }
        }
        queries.addAll(secondParts);
        return queries;
    }

    /** Spark quotes with backticks, DuckDB reserves {@code at}, and the generator follows a later edition in one name. */
    private static String query(Path file) throws IOException {
        return Files.readString(file)
                .replace('`', '"')
                .replace(") at,", ") \"at\",")
                .replace("c_last_review_date", "c_last_review_date_sk");
    }
}
