package dev.sheaf.iceberg.read;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.listed.ListedTable;
import dev.sheaf.datasource.listed.RowByRow;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class IcebergDeletesTest extends IcebergFixture {
    private static final String SUMMARY = "SELECT count(*), count(name), min(id), max(id) FROM '@/t'";

    @Test
    void deletedRowsCountInNoStatisticAndNoBound() throws IOException {
        LibraryTable t = create(3);
        DataFile file = t.append(t.data("a", numbered(0, 10_000), IDS));
        assertThat(rows(SUMMARY)).isEqualTo("10000|10000|0|9999");
        // A whole row group goes, both extremes, and every third row of the rest.
        t.delete(t.vector(file, LongStream.range(0, 10_000).filter(row -> row < 2100 || row % 3 == 0)));

        for (int run = 0; run < 3; run++) {
            assertThat(rows(SUMMARY)).isEqualTo("5266|5266|2101|9998");
            assertThat(rows("SELECT count(*), sum(id % 3) FROM '@/t' WHERE id >= 0"))
                    .isEqualTo("5266|7899");
            assertThat(rows("SELECT name FROM '@/t' ORDER BY id DESC LIMIT 3")).isEqualTo("n9998 / n9997 / n9995");
            assertThat(rows("SELECT id FROM '@/t' LIMIT 2 OFFSET 1")).isEqualTo("2102 / 2104");
            assertThat(rows("SELECT count(*) FROM '@/t' WHERE name IN ('n3000', 'n3001')"))
                    .isEqualTo("1");
        }
        assertThat(counters("SELECT sum(id) FROM '@/t'")).containsPattern("cache_hits=[1-9]");
        assertThat(rows("SELECT count(*) FROM '@/t' AT (VERSION => 1)")).isEqualTo("10000");
    }

    /** Every kind of pruning must give what the rows that are left give in memory, alone and in one shared batch. */
    @Test
    void randomQueriesAgreeWithATableInMemory() throws IOException {
        var random = new Random(7);
        LibraryTable t = create(
                3,
                ID_AND_NAME,
                PartitionSpec.builderFor(ID_AND_NAME).truncate("id", 5000).build());
        run("CREATE TABLE m (id INTEGER, name VARCHAR)");
        for (int first = 0; first < 20_000; first += 5000) {
            String rows = "SELECT i::INTEGER AS id, nullif('n' || i % 50, 'n7') AS name FROM range(" + first + ", "
                    + (first + 5000) + ") t(i)";
            DataFile file = t.append(t.data("f" + first, rows, IDS).withPartitionPath("id_trunc=" + first));
            int step = 2 + random.nextInt(60);
            int end = random.nextInt(5000);
            t.delete(t.vector(file, LongStream.range(0, 5000).filter(row -> row % step == 0 || row > end)));
            run("INSERT INTO m FROM (" + rows + ") WHERE id % 5000 % " + step + " <> 0 AND id % 5000 <= " + end);
        }
        List<String> shapes = List.of(
                "SELECT count(*), count(name), min(id), max(id) FROM T WHERE F",
                "SELECT max(id), min(name) FROM T WHERE F",
                "SELECT id, name FROM T WHERE F ORDER BY id DESC LIMIT 3",
                "SELECT name, sum(id) FROM T WHERE F GROUP BY name ORDER BY name",
                "SELECT count(*) FROM T WHERE id IN (SELECT id + 1 FROM T WHERE F)");
        List<String> filters =
                List.of("true", "id < N", "id > N", "id BETWEEN N AND N + 99", "name IS NULL", "name = 'n3' OR id = N");
        List<String> queries = IntStream.range(0, 60)
                .mapToObj(i -> shapes.get(i % shapes.size())
                        .replaceFirst(
                                "F(?=$|[ )])",
                                filters.get(random.nextInt(filters.size()))
                                        .replaceAll("\\bN\\b", "" + random.nextInt(20_000))))
                .toList();
        List<String> expected = queries.stream()
                .map(query -> rows(query.replaceAll("\\bT\\b", "m")))
                .toList();

        run("CREATE VIEW t AS FROM '@/t'");
        assertThat(queries.stream().map(this::rows)).containsExactlyElementsOf(expected);
        run("SET sharing = always");
        assertThat(batch(queries))
                .isEqualTo(batch(queries.stream()
                        .map(query -> query.replaceAll("\\bT\\b", "m"))
                        .toList()));
    }

    private List<String> batch(List<String> queries) {
        var results = new ArrayList<String>();
        session.stream(
                String.join(";", queries), result -> results.add(result.toList().toString()));
        return results;
    }

    @Test
    void rowIdsPointAtFilesAndPositions() throws IOException {
        LibraryTable t = create(3);
        t.append(t.data("a", numbered(0, 1), IDS));
        t.delete(t.vector(t.append(t.data("b", numbered(0, 3000), IDS)), LongStream.range(0, 2999)));
        var ids = new ArrayList<Long>();
        RowByRow.forEach(
                open().withRowIds().orElseThrow(),
                List.of(2),
                row -> ids.add(row.getFirst().low()));
        assertThat(ids).containsExactly(0L, (1L << ListedTable.POSITION_BITS) + 2999);
    }

    @Test
    void aDeletedRowRaisesNoError() throws IOException {
        LibraryTable t = create(3);
        t.delete(t.vector(t.append(t.data("a", numbered(0, 3), IDS)), LongStream.of(0)));
        assertThat(rows("SELECT 2 / id FROM '@/t' WHERE 4 / id > 0")).isEqualTo("2 / 1");
    }

    @Test
    void positionsApplyToTheirOwnFiles() {
        LibraryTable t = create(2);
        t.append(t.data("a", numbered(0, 3), IDS));
        t.append(t.data("b", numbered(3, 6), IDS));
        t.delete(t.positions("d1", "VALUES ('a', 0), ('b', 2), ('gone', 1)"));
        t.delete(t.positions("d2", "VALUES ('a', 0), ('a', 2)"));
        assertThat(rows("SELECT id FROM '@/t'")).isEqualTo("1 / 3 / 4");
        assertThat(rows(SUMMARY)).isEqualTo("3|3|1|4");

        t.delete(t.positions("d3", "VALUES ('a', 3)"));
        assertFails("FROM '@/t'").hasMessageContainingAll("data/a", "position 3");
    }

    @Test
    void aVectorReplacesEarlierPositions() throws IOException {
        LibraryTable t = create(2);
        DataFile file = t.append(t.data("a", numbered(0, 4), IDS));
        t.delete(t.positions("d", "VALUES ('a', 0)"));
        t.table.updateProperties().set(TableProperties.FORMAT_VERSION, "3").commit();
        t.delete(t.vector(file, LongStream.of(0, 2)));
        Files.delete(folder.resolve("t/data/d"));
        assertThat(rows("SELECT id FROM '@/t'")).isEqualTo("1 / 3");
    }

    @Test
    void equalityAppliesOnlyToEarlierCommitsAndMatchesNull() {
        LibraryTable t = create(2);
        t.append(t.data("a", numbered(0, 4) + " UNION ALL SELECT 9, NULL", IDS));
        t.table
                .newRowDelta()
                .addRows(t.data("b", "SELECT 1 AS id, 'new' AS name", IDS).build())
                .addDeletes(t.deletes("d1", "SELECT 1 AS id", "{id: 1}")
                        .ofEqualityDeletes(1)
                        .build())
                .commit();
        t.delete(t.deletes("d2", "FROM (VALUES (9, NULL), (2, 'other'), (3, 'n3')) t(id, name)", IDS)
                .ofEqualityDeletes(1, 2)
                .build());
        assertThat(rows("FROM '@/t' ORDER BY id")).isEqualTo("0|n0 / 1|new / 2|n2");

        t.table
                .updateSchema()
                .updateColumn("id", Types.LongType.get())
                .deleteColumn("name")
                .commit();
        assertThat(rows("SELECT count(*), sum(id) FROM '@/t'")).isEqualTo("3|3");
    }

    @Test
    void equalityKeepsToItsPartitionUnlessItHasNone() {
        LibraryTable t = create(
                2,
                ID_AND_NAME,
                PartitionSpec.builderFor(ID_AND_NAME).identity("name").build());
        for (String name : List.of("x", "y")) {
            t.append(t.data(name, "SELECT i::INTEGER AS id FROM range(3) t(i)", "{id: 1}")
                    .withPartitionPath("name=" + name));
        }
        t.delete(t.deletes("d1", "SELECT 0 AS id", "{id: 1}")
                .ofEqualityDeletes(1)
                .withPartitionPath("name=x")
                .build());
        t.table.updateSpec().removeField("name").commit();
        t.delete(t.deletes("d2", "SELECT 2 AS id", "{id: 1}")
                .ofEqualityDeletes(1)
                .build());
        assertThat(rows("FROM '@/t'")).isEqualTo("1|x / 0|y / 1|y");
    }

    @Test
    void equalityMayGoByAFieldOfAStruct() {
        var schema = new Schema(optional(
                1,
                "s",
                Types.StructType.of(
                        optional(2, "k", Types.IntegerType.get()), optional(3, "v", Types.IntegerType.get()))));
        LibraryTable t = create(2, schema, PartitionSpec.unpartitioned());
        t.append(t.data(
                "a",
                "FROM (VALUES ({k: 1, v: 10}), ({k: 2, v: 20}), (NULL)) t(s)",
                "{s: {__duckdb_field_id: 1, k: 2, v: 3}}"));
        t.delete(t.deletes("d", "FROM (VALUES ({k: 1}), ({k: NULL})) t(s)", "{s: {__duckdb_field_id: 1, k: 2}}")
                .ofEqualityDeletes(2)
                .build());
        assertThat(rows("SELECT s.v FROM '@/t'")).isEqualTo("20");
    }
}
