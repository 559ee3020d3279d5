package dev.sheaf.iceberg.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.files.FilesFixture;
import dev.sheaf.tools.Tool;
import org.junit.jupiter.api.Test;

/** Reads what pyiceberg wrote. */
class PyicebergTablesTest extends FilesFixture {
    private static final String SCRIPT = """
            import datetime as dt, decimal, os, uuid, pyarrow as pa, pyarrow.parquet as pq
            from pyiceberg.catalog.sql import SqlCatalog
            from pyiceberg.types import DoubleType, LongType
            catalog = SqlCatalog('c', uri='sqlite:///catalog.db', warehouse='file://' + os.getcwd())
            catalog.create_namespace('n')

            def create(name, rows, **properties):
                return catalog.create_table('n.' + name, rows.schema, f'file://{os.getcwd()}/{name}', properties=properties)

            moment = dt.datetime(2024, 2, 29, 12, 30, 0, 123456)
            types = pa.table({
                'flag': [True, None], 'i': pa.array([1, None], pa.int32()), 'f': pa.array([0.5, None], pa.float32()),
                'wide': pa.array([decimal.Decimal('-12345678901234567890.12'), None], pa.decimal128(30, 2)),
                'price': pa.array([decimal.Decimal('1.50'), None], pa.decimal128(5, 2)),
                'day': [moment.date(), None], 'time': [moment.time(), None], 'local': [moment, None],
                'instant': pa.array([moment, None], pa.timestamp('us', 'UTC')), 'text': ['é' * 40, None], 'bytes': [b'ab', None],
                'id': pa.array([uuid.UUID(int=1).bytes, None], pa.uuid()), 'list': [[1, None], None], 'struct': [{'a': 1}, None],
                'map': pa.array([[('k', 1)], None], pa.map_(pa.string(), pa.int64()))})
            create('types', types, **{'format-version': '1'}).append(types)

            def orders(ids, towns):
                return pa.table({'id': pa.array(ids, pa.int32()), 'town': pa.array(towns, pa.string())})

            table = create('orders', orders([], []))
            table.append(orders([1, 2], ['Oslo', 'a/b c']))
            table.update_spec().add_identity('town').commit()
            table.append(orders([3, 4, 5], ['Oslo', 'a/b c', None]))
            table.delete('id == 1')
            table.update_schema().update_column('id', LongType()).add_column('total', DoubleType()).commit()
            table.append(pa.table({'id': [6], 'town': ['Rome'], 'total': [2.5]}))
            table.update_schema().rename_column('id', 'key').commit()

            pq.write_table(orders([7], ['Bern']), 'plain.parquet')
            table = create('added', orders([], []))
            table.add_files([f'file://{os.getcwd()}/plain.parquet'])
            table.update_schema().rename_column('town', 'city').commit()
            """;

    @Test
    void readsItsTypesPartitionsAndChanges() throws Exception {
        Tool.require("pyiceberg", "python").run(folder, "-c", SCRIPT);

        assertThat(rows("FROM '@/types'"))
                .isEqualTo(
                        "true|1|0.5|-12345678901234567890.12|1.50|2024-02-29|12:30:00.123456|2024-02-29 12:30:00.123456|"
                                + rows("SELECT TIMESTAMPTZ '2024-02-29 12:30:00.123456+00'") + "|" + "é".repeat(40)
                                + "|ab|00000000-0000-0000-0000-000000000001|[1, NULL]|{'a': 1}|{k=1} / "
                                + "NULL|".repeat(14) + "NULL");
        assertThat(rows("""
                SELECT count(*) FROM '@/types' WHERE flag AND i = 1 AND f = 0.5 AND wide < 0 AND price = 1.5 AND day = '2024-02-29'
                AND time > '12:30' AND local > '2024-02-29 12:30' AND instant = '2024-02-29 12:30:00.123456+00'
                AND text = repeat('é', 40) AND bytes = 'ab' AND struct.a = 1""")).isEqualTo("1");

        assertThat(rows("FROM '@/orders' ORDER BY key"))
                .isEqualTo("2|a/b c|NULL / 3|Oslo|NULL / 4|a/b c|NULL / 5|NULL|NULL / 6|Rome|2.5");
        assertThat(counters("FROM '@/orders' WHERE town = 'Oslo'")).contains("files=5", "files_skipped=4");
        assertThat(rows("SELECT key FROM '@/orders' WHERE town IS NULL")).isEqualTo("5");
        assertThat(rows("SELECT sum(id) FROM '@/orders' AT (VERSION => 2)")).isEqualTo("15");
        assertThat(rows("SELECT id, city FROM '@/added'")).isEqualTo("7|Bern");
    }
}
