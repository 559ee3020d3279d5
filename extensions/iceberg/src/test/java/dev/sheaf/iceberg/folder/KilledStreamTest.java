package dev.sheaf.iceberg.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** {@code -Dkills=N} sets how often the writer is killed. */
class KilledStreamTest extends FolderFixture {
    private static final int SECONDS = 7;

    /** Inserts for good, and prints the last second of each insert. Its clock makes each one save, and is a turn of the rule. */
    static final class Writer {
        private Writer() {}

        public static void main(String[] arguments) {
            var minutes = new AtomicLong();
            Session session = Sheaf.database(Path.of(arguments[0]), () -> Instant.EPOCH.plusSeconds(60 * minutes.get()))
                    .connect();
            minutes.set(1_000_000);
            int last = Integer.parseInt(rows(session, "SELECT coalesce(max(v), 0) FROM m"));
            while (!System.out.checkError()) {
                minutes.set(1_000_000 + last);
                run(session, StoredStreamsTest.insert(last + 1, last + SECONDS));
                last += SECONDS;
                System.out.println(last);
                session.runDueQueries();
            }
        }
    }

    /** Past the rows, and before the rule's first turn. */
    @Override
    InstantSource clock() {
        return InstantSource.fixed(Instant.EPOCH.plusSeconds(3_600_000));
    }

    @Test
    void noRowIsLostOrCountedTwiceInSummariesOrByRules() throws Exception {
        run("CREATE STREAM m (ts TIMESTAMP, v INT) RETAIN INTERVAL '30 seconds';" + StoredStreamsTest.SUMMARY + """
                CREATE STREAM turns (ts TIMESTAMPTZ);
                CREATE RECURRING QUERY q EVERY INTERVAL '1 minute' AS INSERT INTO turns SELECT now()""");
        var random = new Random();
        for (int kill = 0; kill < Integer.getInteger("kills", 1); kill++) {
            closeAll();
            int acknowledged = insertUntilKilled(8 + random.nextInt(12), random.nextInt(150));
            session = connect(folder);

            int last = Integer.parseInt(rows("SELECT max(v) FROM m"));
            assertThat(last).isIn(acknowledged, acknowledged + SECONDS);
            assertThat(rows("SELECT count(*), count(DISTINCT v) FROM m")).isEqualTo("30|30");
            long closed = (last - 1L) / 10 * 10;
            assertThat(rows("SELECT sum(n), sum(total) FROM s")).isEqualTo(closed + "|" + closed * (closed + 1) / 2);
            assertThat(rows("SELECT count(*) = count(DISTINCT ts), count(*) > 5 FROM turns"))
                    .isEqualTo("true|true");
        }
    }

    private int insertUntilKilled(int inserts, int thenMillis) throws Exception {
        Path errors = scratch.resolve("errors.txt");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        folder.toString())
                .redirectError(errors.toFile())
                .start();
        try (BufferedReader output = child.inputReader(StandardCharsets.UTF_8)) {
            int last = 0;
            for (int i = 0; i < inserts; i++) {
                String line = output.readLine();
                assertThat(line).as(Files.readString(errors)).isNotNull();
                last = Integer.parseInt(line);
            }
            Thread.sleep(thenMillis);
            child.toHandle().destroyForcibly();
            child.waitFor();
            return output.lines().mapToInt(Integer::parseInt).max().orElse(last);
        } finally {
            child.destroyForcibly();
        }
    }
}
