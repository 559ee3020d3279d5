package dev.sheaf.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.files.FilesFixture;
import dev.sheaf.tools.Tool;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reads what deltalake wrote. */
class DeltalakeTablesTest extends FilesFixture {
    private static final String SCRIPT = """
            import datetime as dt, decimal, glob, os, pyarrow as pa
            from deltalake import DeltaTable, write_deltalake

            moment = dt.datetime(2024, 2, 29, 12, 30, 0, 123456)
            types = pa.table({
                'flag': [True, None], 'tiny': pa.array([-1, None], pa.int8()), 'f': pa.array([1.1, None], pa.float32()),
                'price': pa.array([decimal.Decimal('1.50'), None], pa.decimal128(5, 2)), 'day': [moment.date(), None],
                'local': [moment, None], 'instant': pa.array([moment, None], pa.timestamp('us', 'UTC')),
                'text': ['a+b c/%é=', None], 'bytes': [b'ab', None], 'list': [[1, None], None], 'struct': [{'a': 1}, None],
                'map': pa.array([[('k', 1)], None], pa.map_(pa.string(), pa.int64()))})
            write_deltalake('types', types)
            write_deltalake('keys', types, partition_by=types.column_names[:8])
            write_deltalake('parsed', types, configuration={
                'delta.checkpoint.writeStatsAsJson': 'false', 'delta.checkpoint.writeStatsAsStruct': 'true'})
            DeltaTable('parsed').create_checkpoint()

            for i in range(4):
                write_deltalake('orders', pa.table({'id': [2 * i, 2 * i + 1], 'town': ['T' + str(i % 2)] * 2}),
                                partition_by=['town'], mode='append')
            DeltaTable('orders').delete('id = 0')
            DeltaTable('orders').create_checkpoint()
            DeltaTable('orders').update({'id': 'id + 100'}, predicate='id = 7')
            write_deltalake('orders', pa.table({'id': [8], 'town': ['T2'], 'total': [2.5]}), mode='append', schema_mode='merge')
            for commit in sorted(glob.glob('orders/_delta_log/*.json'))[:3]:
                os.remove(commit)
            """;

    @Test
    void readsItsTypesPartitionsCheckpointsAndChanges() throws Exception {
        Tool.require("deltalake", "python").run(folder, "-c", SCRIPT);

        for (String table : List.of("'@/types'", "'@/keys'", "'@/parsed'")) {
            assertThat(rows("FROM " + table + " ORDER BY flag"))
                    .isEqualTo("true|-1|1.1|1.50|2024-02-29|2024-02-29 12:30:00.123456|"
                            + rows("SELECT TIMESTAMPTZ '2024-02-29 12:30:00.123456+00'")
                            + "|a+b c/%é=|ab|[1, NULL]|{'a': 1}|{k=1} / " + "NULL|".repeat(11) + "NULL");
            assertThat(rows("SELECT count(*) FROM " + table + """
                     WHERE flag AND tiny = -1 AND f = 1.1::REAL AND price = 1.5 AND day = '2024-02-29' AND text = 'a+b c/%é='
                    AND local = '2024-02-29 12:30:00.123456' AND instant = '2024-02-29 12:30:00.123456+00' AND struct.a = 1""")).isEqualTo("1");
        }
        assertThat(counters("FROM '@/types' WHERE struct.a > 1 OR instant < '2024-01-01'"))
                .contains("files_skipped=1");

        assertThat(rows("SELECT count(*), sum(id), max(town), count(total) FROM delta_scan('@/orders')"))
                .isEqualTo("8|136|T2|1");
        assertThat(counters("FROM '@/orders' WHERE town = 'T1' AND id < 5")).contains("files=5", "files_skipped=4");
        assertThat(rows("SELECT version, operation FROM snapshots('@/orders')"))
                .isEqualTo("4|DELETE / 5|UPDATE / 6|WRITE");
        assertThat(columns("FROM '@/orders' AT (VERSION => 4)")).isEqualTo("id BIGINT, town VARCHAR");
        assertThat(rows("SELECT sum(id) FROM '@/orders' AT (VERSION => 4)")).isEqualTo("28");
        assertFails("FROM '@/orders' AT (VERSION => 3)").hasMessageContaining("its versions go from 4");
    }
}
