package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

/** What SQL alone cannot show of macros, variables and ENUMs: whose they are, and how programs see them. */
class DefinitionsTest {
    private static final String ALERTS = """
CREATE TYPE grade AS ENUM ('LOW', 'HIGH');
CREATE TABLE alert (grade grade, city VARCHAR COLLATE NOCASE);
INSERT INTO alert VALUES ('HIGH', 'Oslo'), (NULL, NULL), ('LOW', 'Bergen')""";

    enum Grade {
        HIGH,
        LOW
    }

    record Alert(Grade grade, String city) {}

    private static String one(Session session, String query) {
        try (Result result = session.sql(query).execute()) {
            return result.toList().getFirst().getString(0);
        }
    }

    @Test
    void variablesAndTemporaryMacrosBelongToTheirSession() {
        try (Database database = Sheaf.database();
                Session first = database.connect();
                Session second = database.connect()) {
            first.execute("""
CREATE MACRO scaled(x) AS x * 10;
CREATE MACRO above() AS TABLE SELECT scaled(count(*)) AS n FROM range(9) t(i) WHERE i > getvariable('least');
CREATE TEMP MACRO scaled(x) AS -x;
SET VARIABLE least = 5""");
            second.execute("SET VARIABLE least = 7");

            assertThat(List.of(one(first, "FROM above()"), one(second, "FROM above()")))
                    .containsExactly("30", "10");
            assertThat(List.of(one(first, "SELECT scaled(1)"), one(second, "SELECT scaled(1)")))
                    .containsExactly("-1", "10");
        }
    }

    @Test
    void macrosThatDoubleAreRefusedQuickly() {
        try (Session session = Sheaf.open()) {
            session.execute("CREATE MACRO twice(x) AS x + x");
            assertThatThrownBy(() -> one(session, "SELECT " + "twice(".repeat(40) + "1" + ")".repeat(40)))
                    .hasMessageContaining("too large");
        }
    }

    @Test
    void anEnumIsItsLabelToJavaAndToArrow() throws IOException {
        try (Session session = Sheaf.open()) {
            session.execute(ALERTS);
            try (Result result = session.sql("FROM alert WHERE city IS NOT NULL ORDER BY grade")
                    .execute()) {
                assertThat(result.columns())
                        .containsExactly(new Column("grade", "ENUM('LOW', 'HIGH')"), new Column("city", "VARCHAR"));
                assertThat(result.toList(Alert.class))
                        .containsExactly(new Alert(Grade.LOW, "Bergen"), new Alert(Grade.HIGH, "Oslo"));
            }
            try (Result result = session.sql("SELECT grade, [grade] AS grades, city FROM alert")
                            .execute();
                    ArrowReader reader = result.arrow()) {
                assertThat(reader.loadNextBatch()).isTrue();
                assertThat(reader.getVectorSchemaRoot().contentToTSVString().lines())
                        .containsExactly(
                                "grade\tgrades\tcity",
                                "HIGH\t[\"HIGH\"]\tOslo",
                                "null\t[null]\tnull",
                                "LOW\t[\"LOW\"]\tBergen");
            }
        }
    }

    @Test
    void anEnumIsAStringToJdbc() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:")) {
            connection.createStatement().execute(ALERTS);
            try (PreparedStatement query = connection.prepareStatement(
                    "FROM alert WHERE grade > $least AND city = $city AND $least IS NOT NULL")) {
                query.setString(1, "LOW");
                query.setString(2, "OSLO");
                ResultSet rows = query.executeQuery();
                assertThat(rows.next()).isTrue();
                assertThat(rows.getObject(1)).isEqualTo("HIGH");
                assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(Types.VARCHAR);
            }
            ResultSet columns = connection.getMetaData().getColumns(null, null, "alert", "grade");
            assertThat(columns.next()).isTrue();
            assertThat(columns.getInt("DATA_TYPE")).isEqualTo(Types.VARCHAR);
        }
    }
}
