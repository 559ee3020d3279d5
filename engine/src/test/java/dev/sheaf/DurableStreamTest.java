package dev.sheaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurableStreamTest extends StreamFixture {
    @TempDir
    Path scratch;

    /** Inserts for good, going on from the rows that the folder has, and prints the last second of each insert. */
    static final class Inserter {
        static final int SECONDS = 7;

        private Inserter() {}

        public static void main(String[] arguments) {
            Session session = Sheaf.open();
            session.execute(arguments[0]);
            int last = (int) session.sql("SELECT count(*) / 6 FROM m")
                    .execute()
                    .toList()
                    .getFirst()
                    .getLong(0);
            while (!System.out.checkError()) {
                session.execute("INSERT INTO m " + rows(last + 1, last + SECONDS));
                last += SECONDS;
                System.out.println(last);
            }
        }
    }

    private Path folder() {
        return scratch.resolve("streams/m");
    }

    private String script() {
        return STREAM + " LOCATION '" + folder() + "';" + SUMMARIES;
    }

    private void drop(String name, String rows) {
        session.execute("COPY (" + rows + ") TO '" + folder().resolve(name) + "'");
    }

    @Test
    void afterAKillNoRowIsLostOrCountedTwice() throws Exception {
        int acknowledged = 0;
        for (int round = 0; round < 2; round++) {
            acknowledged = insertUntilKilled(12 + 5 * round);
        }
        session.execute(script());
        long seconds = number("SELECT epoch(max(ts)) FROM m");
        // The insert that the kill interrupted may be there, but only as a whole.
        assertThat(seconds).isIn((long) acknowledged, (long) acknowledged + Inserter.SECONDS);
        assertThat(number("SELECT count(*) FROM m")).isEqualTo(6 * seconds);
        assertThat(query("FROM m EXCEPT " + rows(1, (int) seconds))).isEmpty();
        assertThat(number("SELECT count(*) FROM (SELECT DISTINCT ts, series FROM m)"))
                .isEqualTo(6 * seconds);
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo((seconds - 1) / 10 * 60);
        assertThat(number("SELECT sum(n) FROM b")).isEqualTo((seconds - 1) / 60 * 360);
    }

    /** Sends SIGKILL in the midst of the inserts, and returns the last second that was acknowledged. */
    private int insertUntilKilled(int inserts) throws Exception {
        Path errors = scratch.resolve("errors.txt");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Inserter.class.getName(),
                        script())
                .redirectError(errors.toFile())
                .start();
        try (BufferedReader output = child.inputReader(UTF_8)) {
            var lines = new ArrayList<String>();
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                lines.add(line);
                if (lines.size() == inserts) {
                    // Unlike the process's own method, the handle's leaves the pipe open.
                    child.toHandle().destroyForcibly();
                }
            }
            assertThat(lines).as(Files.readString(errors)).hasSizeGreaterThanOrEqualTo(inserts);
            assertThat(child.waitFor()).isNotZero();
            return Integer.parseInt(lines.getLast());
        } finally {
            child.destroyForcibly();
        }
    }

    @Test
    void theFolderHoldsOneParquetFileForEachInsertAndNothingElse() throws IOException {
        session.execute(script());
        insert(1, 15);
        insert(16, 30);
        session.execute("INSERT INTO m SELECT * FROM m WHERE false");
        assertFails(
                ErrorKind.DATA,
                "needs a time",
                () -> session.execute("INSERT INTO m VALUES ('1970-01-01', 1, 1), (NULL, 1, 1)"));
        session.execute("DROP SUMMARY a; DROP SUMMARY b; DROP STREAM m");
        try (Stream<Path> files = Files.list(folder())) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .hasSize(2)
                    .allMatch(name -> name.matches("[0-9]{8}T[0-9.]{13}Z-[0-9a-f-]{36}\\.parquet"));
        }
        assertThat(number("SELECT count(*) FROM '" + folder() + "'")).isEqualTo(180);
    }

    @Test
    void droppedFilesAreTakenOnceUnderTheStreamsColumns() throws IOException {
        session.execute(script());
        insert(1, 5);
        drop(
                "other.parquet",
                "SELECT 'x' AS extra, value, series, CAST(ts AS TIMESTAMP_NS) AS ts FROM (" + rows(6, 21) + ")");
        drop("empty.parquet", rows(1, 0));
        drop("_ignored.parquet", rows(1, 99));
        Files.writeString(folder().resolve("notes.txt"), "not rows");
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(120);
        Files.move(folder().resolve("other.parquet"), folder().resolve("renamed.parquet"));
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(120);
        assertThat(query("SELECT count(*), count(DISTINCT ts) FROM m")).isEqualTo(query("SELECT 126, 21"));

        Files.delete(folder().resolve("renamed.parquet"));
        assertThat(number("SELECT count(*) FROM m")).isEqualTo(30);
        assertThat(query("FROM a")).isEmpty();
        insert(6, 11);
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(60);
    }

    @Test
    void mergedFilesCountOnceAndAreNotLate() throws IOException {
        session.execute(script());
        for (int last : List.of(70, 140)) {
            insert(last - 69, last - 30);
            insert(last - 29, last);
            session.execute("COPY m TO '" + scratch.resolve("all.parquet") + "'");
            try (Stream<Path> files = Files.list(folder())) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.move(scratch.resolve("all.parquet"), folder().resolve("all.parquet"));
            assertThat(number("SELECT sum(n) FROM a")).isEqualTo((last - 1) / 10 * 60L);
            assertThat(number("SELECT sum(n) FROM b")).isEqualTo(last / 60 * 360L);
        }
        assertThat(number("SELECT sum(late_rows) FROM summary_status()")).isZero();
    }

    /** The files of a merge may be seen side by side, and an insert may find that a file of its run has gone. */
    @Test
    void summariesFollowEachStepOfASlowMerge() throws IOException {
        session.execute(script());
        drop("first.parquet", rows(1, 15));
        drop("second.parquet", rows(16, 21));
        drop("both.parquet", rows(1, 21));
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(240);
        Files.delete(folder().resolve("first.parquet"));
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(150);
        drop("third.parquet", rows(22, 25));
        assertThat(number("SELECT count(*) FROM m")).isEqualTo(186);
        Files.delete(folder().resolve("second.parquet"));
        Files.move(
                folder().resolve("third.parquet"),
                Files.createDirectory(folder().resolve("old")).resolve("third.parquet"));
        insert(26, 61);
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(360);
        assertThat(number("SELECT sum(n) FROM b")).isEqualTo(360);
    }

    @Test
    void removingAFileUndoesWhatItDidToASummary() throws IOException {
        session.execute(script() + "; CREATE SUMMARY c EVERY INTERVAL '10 seconds' RETAIN INTERVAL '1 minute'"
                + " AS SELECT sum(60 / series) AS total FROM m");
        insert(1, 11);
        drop("stray.parquet", rows(5000, 5000));
        assertThat(query("FROM c")).isEmpty();
        drop("stray.parquet", "SELECT ts, 0 AS series, value FROM (" + rows(3, 3) + ")");
        assertFails(ErrorKind.DATA, "Summary c could not read", () -> query("FROM c"));
        Files.delete(folder().resolve("stray.parquet"));
        assertThat(number("SELECT total FROM c")).isEqualTo(1470);
    }

    @Test
    void aBadFileIsNamedAndAddsNothingUntilItIsMended() throws IOException {
        session.execute(script());
        Files.writeString(folder().resolve("bad.parquet"), "PAR1 and no more");
        insert(1, 11);
        assertFails(ErrorKind.FILE, "cannot take the file '" + folder().resolve("bad.parquet"), () -> query("FROM a"));
        drop("bad.parquet", "SELECT series, value FROM (" + rows(12, 21) + ")");
        assertFails(ErrorKind.INVALID, "lack the column \"ts\"", () -> query("FROM a"));
        drop("bad.parquet", rows(12, 21) + " UNION ALL SELECT NULL, 1, 1");
        assertFails(ErrorKind.DATA, "needs a time", () -> query("FROM m"));
        drop("bad.parquet", rows(12, 21));
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(120);
        drop("bad.parquet", rows(12, 31));
        assertThat(number("SELECT sum(n) FROM a")).isEqualTo(180);
    }

    @Test
    void everyTypeComesBackFromTheFolder() {
        String stream =
                "CREATE STREAM e (ts TIMESTAMPTZ, a TINYINT, b DECIMAL(30, 2), c INTERVAL, d TIME, f BLOB, g STRUCT(x INT[]), h MAP(VARCHAR, REAL), i DATE, j TIMESTAMP_NS, k BOOLEAN)";
        String row =
                " VALUES ('2026-01-01', 1, 2.5, INTERVAL '1 month 2 days 3 milliseconds', '01:02:03', 'x', {'x': [1, NULL]}, MAP {'k': 1.5}, '2026-02-03', '2026-01-01 00:00:00.123456789', NULL)";
        session.execute(stream + "; INSERT INTO e" + row);
        List<String> expected = query("FROM e");
        String durable = "DROP STREAM e;" + stream + " LOCATION '" + folder() + "';";
        session.execute(durable + "INSERT INTO e" + row + ";" + durable);
        assertThat(query("FROM e")).isEqualTo(expected).hasSize(1);
    }

    /** Commit 145ac60 wrote these files. They must never be written again. */
    @Test
    void aFolderOfVersion1OpensWhole() {
        Path released = Path.of("src/test/resources/stream-folder-1");
        session.execute(
                "CREATE STREAM e (ts TIMESTAMP, k INT, v DOUBLE, note VARCHAR, d DECIMAL(30, 2), tags VARCHAR[])"
                        + " LOCATION '" + released + "';"
                        + "CREATE SUMMARY s EVERY INTERVAL '10 seconds' AS SELECT count(*) AS n FROM e");
        assertThat(query("FROM e ORDER BY ts")).isEqualTo(query("""
                VALUES (TIMESTAMP '2026-01-01 00:00:01', 1, 0.5::DOUBLE, 'é', 2.25, ['a', NULL]),
                       (TIMESTAMP '2026-01-01 00:00:02', NULL, 'nan'::DOUBLE, NULL, NULL, NULL),
                       (TIMESTAMP '2026-01-01 00:00:11', 3, -0.25, '', -7, [])"""));
        assertThat(number("SELECT n FROM s")).isEqualTo(2);
    }

    @Test
    void openingRemovesDraftsThatNobodyStillWrites() throws IOException {
        Files.createDirectories(folder());
        List<Path> files = Stream.of(
                        ".sheaf-" + new UUID(0, 1) + ".tmp", ".sheaf-notes.tmp", ".sheaf-" + new UUID(0, 2) + ".tmp")
                .map(folder()::resolve)
                .toList();
        for (Path file : files) {
            Files.setLastModifiedTime(Files.createFile(file), FileTime.fromMillis(0));
        }
        Files.writeString(files.getLast(), "PAR1");
        session.execute(script());
        assertThat(files).extracting(Files::exists).containsExactly(false, true, true);
    }

    @Test
    void aLocationMustBeAnAllowedFolder() throws IOException {
        Path file = Files.createFile(scratch.resolve("file"));
        assertFails(ErrorKind.FILE, "as a folder", () -> session.execute(STREAM + " LOCATION '" + file + "'"));
        Path allowed = Files.createDirectory(scratch.resolve("allowed"));
        session.set("allowed_paths", allowed.toString());
        assertFails(ErrorKind.FILE, "outside allowed_paths", () -> session.execute(script()));
        assertThat(scratch.resolve("streams")).doesNotExist();
        session.execute(STREAM + " LOCATION '" + allowed.resolve("new/m") + "'");
        insert(1, 2);
        assertThat(number("SELECT count(*) FROM m")).isEqualTo(12);
    }
}
