package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.database.result.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VacuumTest extends FolderFixture {
    private static final String VERSIONS = "SELECT count(*) FROM snapshots('t')";

    @BeforeEach
    void writeThreeVersions() {
        run("CREATE TABLE t AS SELECT 1 AS i; TRUNCATE t; INSERT INTO t VALUES (2), (3)");
    }

    @Test
    void removesWhatOnlyOldVersionsAndDroppedTablesNeed() {
        run("CREATE TABLE gone AS SELECT 1; DROP TABLE gone");
        // More than a metadata file keeps.
        IntStream.range(0, 11).forEach(_ -> run("INSERT INTO t VALUES (4); DELETE FROM t WHERE i = 4"));
        run("VACUUM RETAIN INTERVAL 1 HOUR");
        assertThat(rows("FROM t AT (VERSION => 1)")).isEqualTo("1");
        assertThat(files(".parquet")).hasSize(14);

        run("VACUUM t");
        assertThat(files(".parquet")).hasSize(2);
        run("VACUUM");
        assertThat(files(".parquet")).hasSize(1);
        assertThat(files(".avro").size()).isLessThanOrEqualTo(3);
        assertThat(files(".json")).hasSize(11);
        assertThat(folder.resolve("tables").toFile().list()).hasSize(1);
        reopen();
        assertThat(rows("SELECT sum(i), (%s) FROM t".formatted(VERSIONS))).isEqualTo("5|1");
        assertFails("FROM t AT (VERSION => 1)").hasMessageContaining("version");
        assertThat(rows("SELECT sum(i) FROM '%s'"
                        .formatted(files(".parquet").getFirst().getParent().getParent())))
                .isEqualTo("5");
    }

    @Test
    void removesOnlyWhatThisDatabaseWrote() throws IOException {
        Path own = files(".parquet").getFirst();
        String suffix = own.getFileName().toString().substring(36);
        Path leftover = Files.copy(own, own.resolveSibling(UUID.randomUUID() + suffix));
        Path outside = Files.createDirectories(scratch.resolve("outside/data"));
        Files.createSymbolicLink(folder.resolve("tables/link-" + UUID.randomUUID()), outside.getParent());
        Path backup = Files.createDirectories(folder.resolve("tables/backup/data"));
        List<Path> others = List.of(
                own.resolveSibling(UUID.randomUUID() + ".parquet"),
                own.resolveSibling(UUID.randomUUID() + ".sheaf00000000.parquet"),
                own.resolveSibling("copy of " + own.getFileName()),
                backup.resolve(leftover.getFileName()),
                outside.resolve(leftover.getFileName()));
        for (Path other : others) {
            Files.copy(own, other);
        }
        run("DROP TABLE t; VACUUM");
        assertThat(others).allMatch(Files::exists);
        assertThat(List.of(own, leftover)).noneMatch(Files::exists);
    }

    @Test
    void aCopyLeavesItsOriginalAlone() throws IOException {
        closeAll();
        Path copy = scratch.resolve("copy");
        copy(folder, copy);
        Map<Path, Integer> before = contents(folder);
        Session other = connect(copy);
        run(other, "INSERT INTO t VALUES (4); OPTIMIZE t; VACUUM");
        assertThat(rows(other, "SELECT sum(i) FROM t")).isEqualTo("9");
        run(other, "DROP TABLE t; VACUUM");
        assertThat(copy.resolve("tables")).doesNotExist();
        assertThat(contents(folder)).isEqualTo(before);
    }

    @Test
    void aDamagedTableKeepsAllItsFiles() throws IOException {
        run("VACUUM");
        closeAll();
        List<Path> data = files(".parquet");
        for (Path file : files(".avro")) {
            byte[] whole = Files.readAllBytes(file);
            Files.write(file, Arrays.copyOf(whole, whole.length - 20));
            reopen();
            run("VACUUM");
            assertThat(files(".parquet")).as(file.toString()).isEqualTo(data);
            Files.write(file, whole);
        }
        reopen();
        assertThat(rows("FROM t")).isEqualTo("2 / 3");
    }

    @Test
    void aTransactionKeepsWhatItReadsAndWhatItHasWritten() {
        Session other = connect(folder);
        run(other, "BEGIN; CREATE TABLE u AS SELECT 7");
        run("DROP TABLE t; VACUUM");
        assertThat(rows(other, "FROM t UNION ALL FROM t AT (VERSION => 1) ORDER BY 1"))
                .isEqualTo("1 / 2 / 3");
        run(other, "COMMIT");
        // The sweep that VACUUM had to leave goes on by itself.
        await(() -> folder.resolve("tables").toFile().list().length == 1);
        assertThat(rows("FROM u")).isEqualTo("7");
    }

    @Test
    void anOpenResultKeepsItsFilesAfterItsTransaction() {
        run("BEGIN");
        try (Results _ = session.execute("FROM t, range(10000000)")) {
            run("COMMIT; DROP TABLE t; VACUUM");
            assertThat(files(".parquet")).hasSize(2);
        }
        run("VACUUM");
        assertThat(files(".parquet")).isEmpty();
    }

    @Test
    void snapshotsExpireUnaskedAfterTheTimeThatTheFolderKeeps() {
        run("ALTER DATABASE RETAIN INTERVAL 3 DAY");
        commitAfter(Duration.ofDays(2));
        assertThat(rows(VERSIONS)).isEqualTo("3");
        commitAfter(Duration.ofDays(4));
        assertThat(rows(VERSIONS)).isEqualTo("1");
        assertThat(files(".parquet")).hasSize(1);
    }

    /** Returns when the sweep that the commit has set off is done. */
    private void commitAfter(Duration delay) {
        Path own = files(".parquet").getFirst();
        Path leftover = own.resolveSibling(
                UUID.randomUUID() + own.getFileName().toString().substring(36));
        try (var later = new DatabaseInstance(InstantSource.offset(InstantSource.system(), delay), folder.toString())) {
            Files.createFile(leftover);
            later.connect().execute("CREATE OR REPLACE VIEW v AS SELECT 1", new Cancellation());
            await(() -> !Files.exists(leftover));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
