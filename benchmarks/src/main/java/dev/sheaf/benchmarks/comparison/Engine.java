package dev.sheaf.benchmarks.comparison;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBConnection;

/** The two engines. Both are driven through JDBC, so that both pay for parsing, planning and handing over rows. */
enum Engine {
    SHEAF("jdbc:sheaf:mem:comparison"),
    DUCKDB("jdbc:duckdb:");

    private final String url;

    Engine(String url) {
        this.url = url;
    }

    Connection connect() throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        if (this == DUCKDB) {
            // Sheaf keeps footers between queries, so DuckDB may too.
            execute(connection, "SET GLOBAL parquet_metadata_cache = true; SET autoinstall_known_extensions = false");
            // Sheaf sorts NULL as the largest value, which decides the rows of a top-k.
            execute(connection, "SET GLOBAL default_null_order = 'nulls_last_on_asc_first_on_desc'");
        }
        return connection;
    }

    /** Another connection to the database of {@code first}. */
    Connection connectBeside(Connection first) throws SQLException {
        return this == DUCKDB ? first.unwrap(DuckDBConnection.class).duplicate() : connect();
    }

    /** The rows of each query. Only Sheaf has batches: DuckDB runs the queries one after another, as its users do. */
    List<Answer> answer(Connection connection, List<String> queries) throws SQLException {
        var answers = new ArrayList<Answer>();
        try (Statement statement = connection.createStatement()) {
            for (String script : this == SHEAF ? List.of(String.join("\n;\n", queries)) : queries) {
                boolean hasRows = statement.execute(script);
                while (hasRows) {
                    answers.add(Answer.of(statement.getResultSet()));
                    hasRows = statement.getMoreResults();
                }
            }
        }
        if (answers.size() != queries.size()) {
            throw new SQLException(this + " gave " + answers.size() + " results for " + queries.size() + " queries");
        }
        return answers;
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
