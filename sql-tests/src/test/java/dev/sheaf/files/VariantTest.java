package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet's VARIANT, as DuckDB writes it, reads as the same JSON however it is shredded. */
class VariantTest extends FilesFixture {
    private static final String VALUES = """
            (1, {b: -1, a: 'x', c: [1, 2]}::VARIANT), (2, 5::VARIANT), (3, NULL),
            (4, [{z: DATE '2020-01-01'}, NULL]::VARIANT),
            (5, {a: 7, d: -12.25, f: 0.5::FLOAT, n: NULL, t: TIMESTAMP '2020-01-01 01:02:03', w: -12345678901234567890.123,
                 u: '0a000000-0000-4000-8000-000000000001'::UUID, y: true}::VARIANT),
            (6, repeat('é', 40)::VARIANT), (7, range(300)::VARIANT)""";

    @ParameterizedTest
    @ValueSource(strings = {"BOOLEAN", "INTEGER", "STRUCT(a VARCHAR, c INTEGER[])", "STRUCT(z DATE)[]"})
    void shreddingChangesNothing(String shredding) throws SQLException {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement()) {
            statement.execute(resolve("COPY (FROM (VALUES " + VALUES + ") t(id, v)) TO '@/v.parquet' (SHREDDING {v: '"
                    + shredding + "'})"));
        }
        assertThat(columns("FROM '@/v.parquet'")).isEqualTo("id INTEGER, v JSON");
        assertThat(rows("SELECT v FROM '@/v.parquet' WHERE id < 6").split(" / ", -1))
                .containsExactly(
                        "{\"a\":\"x\",\"b\":-1,\"c\":[1,2]}",
                        "5",
                        "NULL",
                        "[{\"z\":\"2020-01-01\"},null]",
                        "{\"a\":7,\"d\":-12.25,\"f\":0.5,\"n\":null,\"t\":\"2020-01-01 01:02:03\","
                                + "\"u\":\"0a000000-0000-4000-8000-000000000001\",\"w\":-12345678901234567890.123,\"y\":true}");
        assertThat(rows("SELECT length(v ->> '$'), v ->> 299 FROM '@/v.parquet' WHERE id > 5"))
                .isEqualTo("40|NULL / 1091|299");
    }
}
