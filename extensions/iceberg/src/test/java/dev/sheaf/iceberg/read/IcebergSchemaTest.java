package dev.sheaf.iceberg.read;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergSchemaTest extends IcebergFixture {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void columnsGoByTheirIds(int formatVersion) {
        LibraryTable t = create(formatVersion);
        assertThat(rows("SELECT count(*), max(id) FROM '@/t'")).isEqualTo("0|NULL");
        t.append(t.data("a", numbered(1, 3), IDS));
        long first = t.table.currentSnapshot().snapshotId();
        t.table
                .updateSchema()
                .deleteColumn("name")
                .updateColumn("id", Types.LongType.get())
                .renameColumn("id", "key")
                .commit();
        t.table
                .updateSchema()
                .addColumn("name", Types.StringType.get())
                .moveFirst("name")
                .commit();
        t.append(t.data("b", "SELECT 5000000000 AS key, 'new' AS name", "{key: 1, name: 3}"));

        assertThat(columns("FROM '@/t'")).isEqualTo("name VARCHAR, key BIGINT");
        assertThat(rows("FROM '@/t'")).isEqualTo("NULL|1 / NULL|2 / new|5000000000");
        assertThat(rows("SELECT count(name), min(key) FROM '@/t'")).isEqualTo("1|1");
        assertThat(rows("SELECT name, t.id FROM '@/t' AT (VERSION => " + first + ")"))
                .isEqualTo("n1|1 / n2|2");
    }

    @Test
    void soDoTheFieldsOfStructsAtAnyDepth() {
        var schema = new Schema(
                optional(
                        1,
                        "s",
                        Types.StructType.of(
                                optional(4, "a", Types.IntegerType.get()), optional(5, "b", Types.FloatType.get()))),
                optional(
                        2,
                        "l",
                        Types.ListType.ofOptional(6, Types.StructType.of(optional(7, "x", Types.IntegerType.get())))),
                optional(
                        3,
                        "m",
                        Types.MapType.ofOptional(
                                8,
                                9,
                                Types.StringType.get(),
                                Types.StructType.of(optional(10, "y", Types.IntegerType.get())))));
        LibraryTable t = create(3, schema, PartitionSpec.unpartitioned());
        t.append(t.data(
                "a",
                "FROM (VALUES ({a: 1, b: 0.5::REAL}, [{x: 2}, NULL], MAP {'k': {y: 3}}), (NULL, NULL, NULL)) t(s, l, m)",
                """
                {s: {__duckdb_field_id: 1, a: 4, b: 5}, l: {__duckdb_field_id: 2, element: {__duckdb_field_id: 6, x: 7}},
                 m: {__duckdb_field_id: 3, key: 8, value: {__duckdb_field_id: 9, y: 10}}}"""));
        t.table
                .updateSchema()
                .renameColumn("s.a", "c")
                .updateColumn("s.b", Types.DoubleType.get())
                .moveFirst("s.b")
                .addColumn("l", "z", Types.IntegerType.get(), Literal.of(7))
                .updateColumn("m.value.y", Types.LongType.get())
                .renameColumn("m.value.y", "w")
                .commit();
        t.table
                .updateSchema()
                .addColumn("s", "a", Types.IntegerType.get())
                .deleteColumn("l.element.x")
                .commit();

        assertThat(rows("FROM '@/t'"))
                .isEqualTo("{'b': 0.5, 'c': 1, 'a': NULL}|[{'z': 7}, NULL]|{k={'w': 3}} / NULL|NULL|NULL");
        assertThat(rows("SELECT s.a, s.b FROM '@/t' WHERE s.c = 1 AND s.a IS NULL"))
                .isEqualTo("NULL|0.5");

        t.table
                .updateSchema()
                .addColumn("s", "d", Types.IntegerType.get(), Literal.of(8))
                .commit();
        assertThat(rows("SELECT s.d FROM '@/t'")).isEqualTo("8 / NULL");
    }

    @Test
    void aDefaultFillsOnlyTheFilesThatLackTheColumn() {
        LibraryTable t = create(3);
        t.append(t.data("a", numbered(1, 2), IDS));
        t.table
                .updateSchema()
                .addColumn("price", Types.DecimalType.of(5, 2), Literal.of(new BigDecimal("1.50")))
                .commit();
        t.append(t.data("b", "SELECT 2 AS id, NULL::DECIMAL(5,2) AS price", "{id: 1, price: 3}"));
        assertThat(rows("SELECT id, price FROM '@/t'")).isEqualTo("1|1.50 / 2|NULL");
        assertThat(rows("SELECT id FROM '@/t' WHERE price > 1")).isEqualTo("1");
        assertThat(rows("SELECT count(price), max(price) FROM '@/t'")).isEqualTo("1|1.50");
    }

    @Test
    void aVariantIsJson() {
        LibraryTable t =
                create(3, new Schema(optional(1, "v", Types.VariantType.get())), PartitionSpec.unpartitioned());
        t.append(t.data("a", "SELECT {k: 7}::VARIANT AS v", "{v: 1}"));
        assertThat(typeAndFirst("FROM '@/t'")).isEqualTo("(JSON, {\"k\":7})");
    }

    @Test
    void aFileWithoutIdsNeedsANameMapping() {
        LibraryTable t = create(2);
        t.append(t.data("a", "SELECT 'x' AS name, 1 AS id", ""));
        assertFails("FROM '@/t'").hasMessageContainingAll("data/a", "no field ids");

        t.table
                .updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(ID_AND_NAME)))
                .commit();
        t.table.updateSchema().renameColumn("name", "title").commit();
        assertThat(rows("SELECT id, title FROM '@/t'")).isEqualTo("1|x");
    }

    @Test
    void aFileThatDisagreesWithItsTableIsRefused() {
        LibraryTable t = create(2);
        t.append(t.data("a", "SELECT 1.5::DOUBLE AS id, 'x' AS name", IDS));
        assertFails("FROM '@/t'").hasMessageContainingAll("data/a", "'id' is DOUBLE in the file, but INTEGER");
        assertThat(rows("SELECT name FROM '@/t'")).isEqualTo("x");

        t.append(t.data("b", numbered(0, 2), IDS).withRecordCount(3));
        assertFails("SELECT name FROM '@/t'").hasMessageContaining("it has 2 rows, but its table lists 3");
    }

    @Test
    void whatIsNotSupportedIsRefusedByName() {
        LibraryTable t = create(3);
        t.append(t.data("a", numbered(0, 1), IDS).withFormat(FileFormat.ORC));
        assertFails("FROM '@/t'").hasMessageContaining("file format ORC is not supported");
        t.table.updateSchema().addColumn("v", Types.GeometryType.crs84()).commit();
        assertFails("FROM '@/t'")
                .hasMessageContaining("type geometry")
                .hasMessageContaining("of the column v, is not supported");
        t.table.updateProperties().set(TableProperties.FORMAT_VERSION, "4").commit();
        assertFails("FROM '@/t'").hasMessageContaining("format version 4 is not supported");
    }
}
