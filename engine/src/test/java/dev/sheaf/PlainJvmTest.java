package dev.sheaf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.SheafException;
import dev.sheaf.extension.ArrowOperator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sheaf as an application embeds it: no JVM flags, no Hadoop, a zone that skips an hour, and a locale in which
 * {@code "I".toLowerCase()} is not {@code "i"}.
 */
class PlainJvmTest {
    @Test
    @Timeout(120)
    void needsNoFlagAndIgnoresTheZoneAndLocale(@TempDir Path folder) throws IOException, InterruptedException {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.contains("hadoop-client") && !entry.contains("arrow-dataset"))
                .collect(Collectors.joining(File.pathSeparator));
        Files.copy(
                Path.of("../sql-tests/src/test/resources/slt/files/data/towns.arrows"), folder.resolve("towns.arrows"));
        Path errors = folder.resolve("errors.txt");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Duser.timezone=America/New_York",
                        "-Duser.language=tr",
                        "-Duser.country=TR",
                        "-cp",
                        classPath,
                        Application.class.getName())
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(output.lines())
                .containsExactly(
                        "(title, 2024-03-10 02:30:00, 2024-03-10 02:30:00+00, 1234.50)",
                        "title",
                        "[Word[title=title]]",
                        "[(100000, 99999)]",
                        "(420000, Riga)",
                        "title",
                        "Reading ORC needs Arrow Dataset: add the dependency org.apache.arrow:arrow-dataset:20.0.0"
                                + " and the JVM flag --add-opens=java.base/java.nio=ALL-UNNAMED",
                        "2024-03-10T02:30",
                        "2024-07-01 12:00:00.0",
                        "2024-03-10");
    }

    static final class Application {
        private record Word(String title) {}

        private record PassThrough() implements ArrowOperator.Factory {
            @Override
            public Schema schema(Schema input) {
                return input;
            }

            @Override
            public ArrowOperator open(ArrowOperator.Context context) {
                return context::emit;
            }
        }

        private Application() {}

        public static void main(String[] arguments) throws IOException, SQLException {
            try (Session session = Sheaf.open()) {
                session.execute("""
                        SET JOIN_DYNAMIC_FILTER = OFF;
                        COPY (SELECT 'TITLE' AS ITEM, TIMESTAMP '2024-03-10 02:30:00' AS skipped, 1234.50 AS PRICE)
                        TO 'items.parquet' (COMPRESSION GZIP);
                        CREATE VIEW ITEMS AS SELECT * FROM 'items.parquet'""");
                DataFrame items = session.sql(
                        "SELECT lower(item), skipped, skipped::TIMESTAMPTZ, MIN(price) FROM items GROUP BY ALL");
                items.execute().rows().forEach(System.out::println);
                try (ArrowReader reader = items.execute().arrow()) {
                    reader.loadNextBatch();
                    System.out.println(reader.getVectorSchemaRoot().getVector(0).getObject(0));
                }
                session.register("stream", items.execute().arrow());
                session.register(
                        "TWIN",
                        UserFunction.batch(
                                List.of("VARCHAR"),
                                "VARCHAR",
                                (input, result) -> result.copyFromSafe(0, 0, input.getVector(0))));
                System.out.println(session.sql("SELECT twin(t) AS TITLE FROM stream AS s(t)")
                        .execute()
                        .toList(Word.class));
                session.set("threads", "2");
                session.register(
                        "many",
                        session.sql("FROM range(100000) AS r(i)").execute().arrow());
                System.out.println(session.table("many")
                        .transform("pass", new PassThrough())
                        .aggregate(Expressions.count(), Expressions.sql("max(i)"))
                        .execute()
                        .toList());
                session.sql("SELECT count(*), max(town) FROM 'towns.arrows'")
                        .execute()
                        .rows()
                        .forEach(System.out::println);
                session.execute("COPY items TO 'items.json'");
                System.out.println(session.sql("SELECT lower(item) FROM 'items.json'")
                        .execute()
                        .toList()
                        .getFirst()
                        .get(0));
                try {
                    session.sql("SELECT * FROM read_orc('items.parquet')").execute();
                } catch (SheafException e) {
                    System.out.println(e.getMessage().replaceFirst("(?s) \\(line.*", ""));
                }
            }
            try (Connection connection = DriverManager.getConnection("jdbc:sheaf:");
                    ResultSet rows = connection
                            .createStatement()
                            .executeQuery(
                                    "SELECT skipped, TIMESTAMP '2024-07-01 12:00:00', skipped::DATE FROM 'items.parquet'")) {
                rows.next();
                for (int column = 1; column <= 3; column++) {
                    System.out.println(rows.getObject(column));
                }
            }
        }
    }
}
