package dev.sheaf.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Session;
import dev.sheaf.database.ApiBridge;
import dev.sheaf.exec.memory.MemoryBudget;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A fresh connection for each test, which must end with no memory outstanding. */
@Timeout(60)
abstract class ConnectionFixture {
    Connection connection;
    Statement statement;
    MemoryBudget budget;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection("jdbc:sheaf:");
        statement = connection.createStatement();
        budget = ApiBridge.get()
                .database(connection.unwrap(Session.class).sql("SELECT 1"))
                .budget();
    }

    @AfterEach
    void closeWithoutLeaks() throws SQLException {
        connection.close();
        assertThat(statement.isClosed()).isTrue();
        assertThat(budget.used()).isZero();
    }

    ResultSet firstRow(String sql) throws SQLException {
        ResultSet rows = statement.executeQuery(sql);
        assertThat(rows.next()).isTrue();
        return rows;
    }

    /** The text of the first value that the query gives with these parameters. */
    String answer(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                query.setObject(i + 1, parameters[i]);
            }
            ResultSet rows = query.executeQuery();
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }

    /** For each row, these columns apart by spaces. */
    static List<String> texts(ResultSet rows, String... labels) throws SQLException {
        var texts = new ArrayList<String>();
        while (rows.next()) {
            var text = new StringJoiner(" ");
            for (String label : labels) {
                text.add(rows.getString(label));
            }
            texts.add(text.toString());
        }
        return texts;
    }
}
