package dev.sheaf.iceberg.read;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a filter rules out is deleted from the disk first, so that reading it would fail. */
class IcebergPruningTest extends IcebergFixture {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            int;          identity;    4;                      9;                      v = 4
            int;          identity;    4;                      9;                      v + 1 < 6
            int;          bucket;      34;                     35;                     v IN (34, 34)
            string;       bucket;      iceberg;                other;                  v = 'iceberg'
            decimal(9,2); bucket;      14.20;                  1.01;                    v = 14.2
            date;         bucket;      2017-11-16;             2017-11-17;             v = DATE '2017-11-16'
            long;         truncate;    -1;                     0;                      v <= -1
            decimal(9,2); truncate;    10.63;                  10.59;                  v > 10.62
            string;       truncate;    abcdé;                  abcc;                   v > 'abcdz'
            date;         year;        2024-12-31;             2023-12-31;             year(v) = 2024
            date;         month;       2024-02-29;             2024-03-01;             v = DATE '2024-02-29'
            date;         day;         1969-12-31;             1970-01-03;             v < DATE '1970-01-01'
            timestamp;    day;         2024-02-29T23:59:59.5;  2024-02-28T23:59:59;    v > TIMESTAMP '2024-02-29 23:59:59'
            timestamp;    hour;        2024-02-29T10:00:00;    2024-02-29T11:00:00;    v <= TIMESTAMP '2024-02-29 10:00:00'
            """)
    void partitionsRuleOutManifests(String typeName, String transform, String kept, String other, String filter)
            throws IOException {
        var type = Types.fromPrimitiveString(typeName);
        var schema = new Schema(optional(1, "v", type));
        PartitionSpec.Builder builder = PartitionSpec.builderFor(schema);
        PartitionSpec spec = (switch (transform) {
                    case "identity" -> builder.identity("v");
                    case "bucket" -> builder.bucket("v", 1000);
                    case "truncate" -> builder.truncate("v", 4);
                    case "year" -> builder.year("v");
                    case "month" -> builder.month("v");
                    case "day" -> builder.day("v");
                    default -> builder.hour("v");
                })
                .build();
        LibraryTable t = create(2, schema, spec);
        for (String text : List.of(other, kept)) {
            Object value = typeName.equals("timestamp")
                    ? Literal.of(text).to(type).value()
                    : Conversions.fromPartitionString(type, text);
            var key = new PartitionKey(spec, schema);
            key.partition(GenericRecord.create(schema).copy("v", value));
            t.append(t.data("f" + text.hashCode(), "SELECT '" + text + "'::" + typeName + " AS v", "{v: 1}")
                    .withPartition(key));
        }
        Files.delete(
                Path.of(t.table.currentSnapshot().allManifests(t.io()).getLast().path()));

        String query = "SELECT count(v) FROM '@/t' WHERE " + filter;
        assertThat(rows(query)).isEqualTo("1");
        assertThat(counters(query)).contains("files=2", "files_skipped=1");
        assertFails("FROM '@/t'").hasMessageContainingAll(".avro", "no such file");
    }

    private static Metrics metrics(long rows, int least, int greatest) {
        return new Metrics(
                rows,
                null,
                Map.of(1, rows),
                Map.of(1, 0L),
                null,
                Map.of(1, Conversions.toByteBuffer(Types.IntegerType.get(), least)),
                Map.of(1, Conversions.toByteBuffer(Types.IntegerType.get(), greatest)));
    }

    @Test
    void boundsRuleOutFilesBeforeTheirFootersAreRead() throws IOException {
        LibraryTable t = create(2);
        for (int first = 0; first < 30; first += 10) {
            t.append(t.data("f" + first, numbered(first, first + 10), IDS).withMetrics(metrics(10, first, first + 9)));
        }
        t.table.updateSchema().updateColumn("id", Types.LongType.get()).commit();
        Files.delete(folder.resolve("t/data/f10"));

        assertThat(rows("SELECT count(*) FROM '@/t'")).isEqualTo("30");
        assertThat(rows("SELECT name FROM '@/t' WHERE id IN (9, 20) OR id IS NULL"))
                .isEqualTo("n9 / n20");
        assertThat(rows("SELECT name FROM '@/t' JOIN (VALUES (21), (25)) v(id) USING (id) ORDER BY 1"))
                .isEqualTo("n21 / n25");
        assertFails("FROM '@/t' WHERE id = 10").hasMessageContainingAll("f10", "no such file");
    }

    @Test
    void aDoubleMayBeNanUnlessItsNansWereCounted() {
        LibraryTable t = create(2, new Schema(optional(1, "v", Types.DoubleType.get())), PartitionSpec.unpartitioned());
        var one = Map.of(1, Conversions.toByteBuffer(Types.DoubleType.get(), 1.0));
        t.append(t.data("a", "SELECT unnest([1, 'NaN'::DOUBLE]) AS v", "{v: 1}")
                .withMetrics(new Metrics(2L, null, null, Map.of(1, 0L), null, one, one)));
        assertThat(rows("SELECT count(*) FROM '@/t' WHERE v > 5")).isEqualTo("1");
    }

    @Test
    void theEstimateOfAFilterIsThatOfTheWholeTable() {
        LibraryTable t = create(2);
        for (int first = 0; first < 4000; first += 1000) {
            t.append(t.data("f" + first, numbered(first, first + 1000), IDS)
                    .withMetrics(metrics(1000, first, first + 999)));
        }
        var table = open().focusedOn(() -> List.of(new BoundExpr.Call(
                new Operation.In(List.of(Scalar.ofLong(DataType.INTEGER, 5))),
                List.of(new BoundExpr.Input(0, "id", DataType.INTEGER)),
                DataType.BOOLEAN)));
        assertThat(table.rowCount()).isEqualTo(4000);
        assertThat(table.statistics(0).max()).isEqualTo(Scalar.ofLong(DataType.INTEGER, 3999));
        assertThat(table.statistics(0).distinctCount()).isEqualTo(4000);
    }
}
