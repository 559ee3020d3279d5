package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.PeriodDuration;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.Text;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;

class ArrowResultTest extends SessionFixture {
    private static final String MANY = "SELECT i FROM generate_series(1, 100000) AS s(i)";

    @Test
    void convertsEveryTypeWithItsNulls() throws IOException {
        String query = """
                SELECT * FROM (VALUES (true, -1::TINYINT, -2::SMALLINT, -3, -4::BIGINT, -5.50,
                    -12345678901234567890123.45, 6.5::REAL, 7.5::DOUBLE, 'é', 'ab'::BLOB, DATE '1969-12-31',
                    TIME '00:00:01', TIMESTAMP '2024-01-01 10:00:00.000001', TIMESTAMP '2024-01-01'::TIMESTAMP_NS,
                    TIMESTAMPTZ '1970-01-01 01:00:02+01', INTERVAL '1 month -2 days 3 seconds', NULL),
                  (%s)) AS t""".formatted("NULL, ".repeat(17) + "NULL");
        try (ArrowReader reader = session.sql(query).execute().arrow()) {
            assertThat(reader.loadNextBatch()).isTrue();
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            ValueVectorUtility.validateFull(root);

            assertThat(root.getFieldVectors().stream().map(vector -> vector.getObject(0)))
                    .containsExactly(
                            true,
                            (byte) -1,
                            (short) -2,
                            -3,
                            -4L,
                            new BigDecimal("-5.50"),
                            new BigDecimal("-12345678901234567890123.45"),
                            6.5f,
                            7.5,
                            new Text("é"),
                            new byte[] {'a', 'b'},
                            -1,
                            1_000_000L,
                            LocalDateTime.parse("2024-01-01T10:00:00.000001"),
                            LocalDateTime.parse("2024-01-01T00:00"),
                            2_000_000L,
                            new PeriodDuration(Period.of(0, 1, -2), Duration.ofSeconds(3)),
                            null);
            assertThat(root.getFieldVectors()).allMatch(vector -> vector.isNull(1));
            assertThat(reader.loadNextBatch()).isFalse();
        }
    }

    @Test
    void streamsManyBatchesWithoutStaleNulls() throws IOException {
        String query =
                "SELECT CASE WHEN i % 3 > 0 THEN i END, CASE WHEN i % 3 > 0 THEN i::VARCHAR END FROM (" + MANY + ") t";
        long sum = 0;
        long nulls = 0;
        try (ArrowReader reader = session.sql(query).execute().arrow()) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            while (reader.loadNextBatch()) {
                var numbers = (BigIntVector) root.getVector(0);
                nulls += numbers.getNullCount();
                for (int row = 0; row < root.getRowCount(); row++) {
                    sum += numbers.isNull(row) ? 0 : numbers.get(row);
                    assertThat(String.valueOf(root.getVector(1).getObject(row)))
                            .isEqualTo(String.valueOf(numbers.getObject(row)));
                }
            }
        }
        assertThat(nulls).isEqualTo(33_333);
        assertThat(sum).isEqualTo(100_000L * 100_001 / 2 - 3 * (33_333L * 33_334 / 2));
    }

    @Test
    void anEmptyResultStillHasItsSchema() throws IOException {
        try (ArrowReader reader =
                session.sql("SELECT 1.5 AS x WHERE false").execute().arrow()) {
            assertThat(reader.loadNextBatch()).isFalse();
            assertThat(reader.getVectorSchemaRoot().getSchema()).hasToString("Schema<x: Decimal(2, 1, 128)>");
        }
    }

    @Test
    void vectorsInTheApplicationsAllocatorOutliveTheSession() throws IOException {
        try (var allocator = new RootAllocator();
                var kept = new BigIntVector("kept", allocator)) {
            try (ArrowReader reader = session.sql("SELECT 42::BIGINT").execute().arrow(allocator)) {
                assertThat(reader.loadNextBatch()).isTrue();
                FieldVector vector = reader.getVectorSchemaRoot().getVector(0);
                vector.makeTransferPair(kept).transfer();
            }
            session.close();
            assertThat(kept.get(0)).isEqualTo(42);
        }
    }

    @Test
    void closingTheSessionFreesAnAbandonedReader() throws IOException {
        ArrowReader reader = session.sql(MANY).execute().arrow();
        assertThat(reader.loadNextBatch()).isTrue();
        assertThat(database.budget().used()).isPositive();
        session.close();

        assertThat(reader.getVectorSchemaRoot().getVector(0).getValueCount()).isZero();
        assertFails(ErrorKind.CANCELLED, "closed", reader::loadNextBatch);
    }
}
