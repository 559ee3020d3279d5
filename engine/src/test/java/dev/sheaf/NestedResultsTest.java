package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

/** Lists, structs and maps as each interface returns them. */
class NestedResultsTest extends SessionFixture {
    private static final String QUERY = """
            SELECT [DATE '1970-01-02', NULL] AS list, {'a': [[1], []], 'b': {'c': 'x'}} AS struct, MAP {'k': 1.5} AS map, [NULL] AS nulls
            UNION ALL SELECT NULL, NULL, NULL, NULL ORDER BY 1""";

    @Test
    void rowsGiveListsAndMaps() {
        Row row = session.sql(QUERY).execute().toList().getFirst();

        assertThat(row.get("list")).isEqualTo(Arrays.asList(LocalDate.of(1970, 1, 2), null));
        assertThat(row.get("struct")).isEqualTo(Map.of("a", List.of(List.of(1), List.of()), "b", Map.of("c", "x")));
        assertThat(row.get("map")).isEqualTo(Map.of("k", new BigDecimal("1.5")));
    }

    @Test
    void arrowGivesNestedVectors() throws IOException {
        try (ArrowReader reader = session.sql(QUERY).execute().arrow()) {
            assertThat(reader.loadNextBatch()).isTrue();
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            ValueVectorUtility.validateFull(root);

            assertThat(root.getFieldVectors().stream().map(vector -> String.valueOf(vector.getObject(0))))
                    .containsExactly(
                            "[1,null]",
                            "{\"a\":[[1],[]],\"b\":{\"c\":\"x\"}}",
                            "[{\"key\":\"k\",\"value\":1.5}]",
                            "[null]");
            assertThat(root.getFieldVectors()).allMatch(vector -> vector.isNull(1));
        }
    }

    @Test
    void arrowListsMayHoldMoreElementsThanABatchHasRows() throws IOException {
        long elements = 0;
        try (ArrowReader reader = session.sql("SELECT range(i % 9) FROM range(9000) AS r(i)")
                .execute()
                .arrow()) {
            while (reader.loadNextBatch()) {
                ValueVectorUtility.validateFull(reader.getVectorSchemaRoot());
                elements += reader.getVectorSchemaRoot()
                        .getVector(0)
                        .getChildrenFromFields()
                        .getFirst()
                        .getValueCount();
            }
        }
        assertThat(elements).isEqualTo(36_000);
    }

    @Test
    void jdbcGivesArraysAndMaps() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:");
                ResultSet rows = connection.createStatement().executeQuery(QUERY)) {
            assertThat(rows.next()).isTrue();
            Array list = rows.getArray("list");

            assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(Types.ARRAY);
            assertThat(list.getBaseType()).isEqualTo(Types.DATE);
            assertThat((Object[]) list.getArray()).containsExactly(Date.valueOf("1970-01-02"), null);
            assertThat((Object[]) list.getArray(2, 5)).containsOnlyNulls().hasSize(1);
            assertThat(rows.getObject("map")).isEqualTo(Map.of("k", new BigDecimal("1.5")));
            assertThat(rows.getString("struct")).isEqualTo("{'a': [[1], []], 'b': {'c': x}}");
            assertThat(rows.next()).isTrue();
            assertThat(rows.getArray(1)).isNull();
        }
    }
}
