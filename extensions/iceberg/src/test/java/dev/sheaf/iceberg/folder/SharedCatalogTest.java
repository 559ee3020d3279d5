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
}
