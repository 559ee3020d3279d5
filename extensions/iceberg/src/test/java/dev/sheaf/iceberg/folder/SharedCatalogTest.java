package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Another engine in the same {@code catalog.db}. */
class SharedCatalogTest extends FolderFixture {
    private static final String CATALOG = """
            import os, pyarrow
            from pyiceberg.catalog.sql import SqlCatalog
            catalog = SqlCatalog('sheaf', uri='sqlite:///catalog.db', warehouse='file://' + os.getcwd())
            """;

    @Test
    void sheafChangesItsTablesAndItReadsThemAllAfterAMove() throws IOException, InterruptedException {
        Tool python = Tool.require("pyiceberg", "python");
        run("CREATE TABLE ours AS FROM range(5) r(i); DELETE FROM ours WHERE i < 2");
        python.run(folder, "-c", CATALOG + """
                rows = pyarrow.table({'i': [1, 2, 3, 4]})
                catalog.create_table('main.theirs', rows.schema).append(rows)""");
        run("DELETE FROM theirs WHERE i = 1; UPDATE theirs SET i = 9 WHERE i = 2");
        closeAll();
        folder = Files.move(folder, folder.resolveSibling("moved"));
        reopen();
        run("DELETE FROM theirs WHERE i = 3");
        String read = python.run(folder, "-c", CATALOG + """
                for name in ['main.ours', 'main.theirs']:
                    print(sorted(catalog.load_table(name).scan().to_arrow()['i'].to_pylist()))""");
        assertThat(read.lines()).containsExactly("[2, 3, 4]", "[4, 9]");
    }

    @Test
    void itReadsWhatIsLeftAfterSchemaChangesMergesAndVacuum() throws IOException, InterruptedException {
        Tool python = Tool.require("pyiceberg", "python");
        run("""
                CREATE TABLE t PARTITIONED BY (bucket(2, i)) AS SELECT i, 'a' || i AS s, i AS gone FROM range(4) r(i);
                ALTER TABLE t DROP COLUMN gone; ALTER TABLE t RENAME COLUMN s TO label; ALTER TABLE t ADD COLUMN n INTEGER DEFAULT 7;
                INSERT INTO t VALUES (4, 'b', 8); DELETE FROM t WHERE i = 0; OPTIMIZE t; UPDATE t SET n = 9 WHERE i = 2;
                ALTER TABLE t ADD COLUMN late DATE; VACUUM""");
        String read = python.run(folder, "-c", CATALOG + """
                print(sorted(tuple(row.values()) for row in catalog.load_table('main.t').scan().to_arrow().to_pylist()))
                rows = pyarrow.table({'i': [1, 2]})
                catalog.create_table('main.theirs', rows.schema).append(rows)""");
        assertThat(read.strip())
                .isEqualTo("[(1, 'a1', 7, None), (2, 'a2', 9, None), (3, 'a3', 7, None), (4, 'b', 8, None)]");
        run("INSERT INTO theirs VALUES (3); OPTIMIZE theirs; VACUUM");
        assertThat(rows("SELECT sum(i), (SELECT count(*) FROM snapshots('theirs')) FROM theirs"))
                .isEqualTo("6|3");
    }
}
