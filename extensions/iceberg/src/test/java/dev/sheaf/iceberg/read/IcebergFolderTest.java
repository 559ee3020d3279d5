package dev.sheaf.iceberg.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.junit.jupiter.api.Test;

class IcebergFolderTest extends IcebergFixture {
    private LibraryTable twoCommits() {
        LibraryTable t = create(2);
        t.append(t.data("a", numbered(0, 3), IDS));
        t.delete(t.positions("d", "VALUES ('a', 1)"));
        return t;
    }

    private Path metadata(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("t/metadata"))) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void isReachedByItsFolderOrAMetadataFile() throws IOException {
        twoCommits();
        run(
                "CREATE EXTERNAL TABLE e STORED AS ICEBERG LOCATION '@/t'; CREATE TABLE c (id INT, name TEXT); COPY c FROM '@/t'");
        for (String table : List.of("'@/t/'", "iceberg_scan('@/t', allow_moved_paths = true)", "e", "c")) {
            assertThat(rows("SELECT id FROM " + table)).isEqualTo("0 / 2");
        }
        assertThat(rows("SELECT count(*) FROM iceberg_scan('" + metadata("00001-") + "')"))
                .isEqualTo("3");
        assertThat(rows("SELECT count(*) FROM iceberg_scan('@/t', version = 1)"))
                .isEqualTo("3");
        assertFails("FROM read_parquet('@/t')").hasMessageContaining("can only be read whole");
        assertFails("FROM iceberg_scan('@/t/data')").hasMessageContaining("not an Iceberg table");
        assertFails("FROM iceberg_scan('@/t', filename = true)").hasMessageContaining("Unknown Iceberg option");
    }

    @Test
    void aMovedTableIsReadWhereItIs() throws IOException {
        twoCommits();
        Files.move(folder.resolve("t"), folder.resolve("moved [1]"));
        LibraryTable successor = create(2);
        successor.append(successor.data("a", numbered(7, 10), IDS));
        assertThat(rows("SELECT id FROM '@/moved [1]'")).isEqualTo("0 / 2");
        assertThat(rows("SELECT id FROM '@/t'")).isEqualTo("7 / 8 / 9");
    }

    @Test
    void metadataThatTheFolderDoesNotSettleMustBeNamed() throws IOException {
        twoCommits();
        Files.copy(metadata("00001-"), folder.resolve("t/metadata/00002-lost.metadata.json"));
        assertFails("FROM '@/t'").hasMessageContainingAll("00002-lost", "iceberg_scan");
        write("t/metadata/version-hint.text", "00002-lost\n");
        assertThat(rows("SELECT count(*) FROM '@/t'")).isEqualTo("3");
    }

    @Test
    void aTableThatWasDroppedAndMadeAgainIsNotTakenForTheOldOne() {
        twoCommits();
        create(2);
        assertFails("FROM '@/t'").hasMessageContaining("belong to different tables");
    }

    @Test
    void corruptMetadataIsNamed() {
        twoCommits();
        write("t/metadata/v9.metadata.json", "{\"format-version\": 2");
        assertFails("FROM '@/t'").hasMessageContainingAll("v9.metadata.json", "not valid Iceberg metadata");
    }

    @Test
    void allowedPathsCoverThePathsInMetadata() throws IOException {
        LibraryTable t = create(2);
        DataFiles.Builder file = t.data("a", numbered(0, 3), IDS);
        Files.move(folder.resolve("t/data/a"), folder.resolve("outside"));
        t.append(file.withPath("file:" + folder + "/t/data/../../outside"));
        assertThat(rows("SELECT sum(id) FROM '@/t'")).isEqualTo("3");

        run("SET allowed_paths = '@/t'");
        for (String query : List.of("SELECT sum(id) FROM '@/t'", "SELECT max(name) FROM '@/t'")) {
            assertFails(query).hasMessageContaining("outside allowed_paths");
        }
    }

    @Test
    void travelsInTime() {
        LibraryTable t = twoCommits();
        run(
                "CREATE SCHEMA s; CREATE EXTERNAL TABLE s.e STORED AS ICEBERG LOCATION '@/t'; CREATE VIEW v AS SELECT id FROM s.e");
        assertThat(rows("SELECT version, operation FROM snapshots('s.e')")).isEqualTo("1|append / 2|delete");
        assertThat(rows("SELECT s.e.id FROM s.e AT (VERSION => 3 - 2) EXCEPT SELECT x.id FROM s.e x AT (VERSION => 2)"))
                .isEqualTo("1");
        String first = rows("SELECT min(committed_at) FROM snapshots('@/t')");
        assertThat(rows("SELECT count(x.id) FROM iceberg_scan('@/t') AT (TIMESTAMP => '" + first + "') AS x"))
                .isEqualTo("3");

        run("SET TimeZone = 'America/New_York'");
        String local = rows("SELECT min(committed_at)::TIMESTAMP FROM snapshots('@/t')");
        assertThat(rows("SELECT count(*) FROM s.e AT (TIMESTAMP => TIMESTAMP '" + local + "')"))
                .isEqualTo("3");
        assertThat(session.prepare("SELECT id FROM s.e AT (VERSION => ?)")
                        .execute(1)
                        .toList())
                .hasSize(3);

        t.table
                .manageSnapshots()
                .rollbackTo(t.table.currentSnapshot().parentId())
                .commit();
        assertThat(rows("SELECT count(*) FROM s.e AT (TIMESTAMP => now() + INTERVAL 1 HOUR)"))
                .isEqualTo("3");

        assertFails("FROM s.e AT (VERSION => 3)").hasMessageContaining("no version 3: its versions go from 1");
        assertFails("FROM s.e AT (TIMESTAMP => DATE '2001-01-01')").hasMessageContaining("no version as of 200");
        assertFails("FROM s.e AT (VERSION => 1.5)").hasMessageContaining("whole number");
        assertFails("FROM s.e AT (VERSION => NULL)").hasMessageContaining("cannot be NULL");
        assertFails("FROM s.e AT (TAG => 1)").hasMessageContaining("VERSION or TIMESTAMP");
        assertFails("FROM v AT (VERSION => 1)").hasMessageContaining("keeps no versions");
        assertThat(rows("SELECT at.a FROM v at (a)")).isEqualTo("0 / 1 / 2");
    }

    @Test
    void twoBindingsOfOneSnapshotShareAScan() {
        twoCommits();
        run("SET sharing = always");
        String query =
                "SELECT sum(id) FROM '@/t' WHERE id < 1 UNION ALL SELECT sum(id) FROM iceberg_scan('@/t') AT (VERSION => 2) WHERE name > 'n0'";
        assertThat(rows(query + " ORDER BY 1")).isEqualTo("0 / 2");
        assertThat(counters(query)).containsOnlyOnce("ListedScanExec");
    }
}
