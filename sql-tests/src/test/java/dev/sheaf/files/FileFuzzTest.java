package dev.sheaf.files;

import dev.sheaf.fuzz.Fuzzer;
import dev.sheaf.fuzz.Mutator;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads damaged files. Without a checksum, damage may also give other values. */
class FileFuzzTest extends FilesFixture {
    private static final Path DATA = Path.of("src/test/resources/slt/files/data");

    private static final String ROWS = """
            SELECT i AS id, nullif(i % 7, 3)::SMALLINT AS few, 'town ' || i % 5 AS town, 'a, "b" ' || i AS note,
                i % 2 = 0 AS flag, i / 8.0e0 AS ratio, (i * 1.25)::DECIMAL(9, 2) AS price, i::DECIMAL(30, 4) AS wide,
                DATE '2024-02-20' + i::INTEGER AS sold, TIMESTAMP '2024-03-10 02:30:01' + INTERVAL (i) HOUR AS seen,
                TIME '10:00:01' AS clock, [i, NULL] AS list, {'x': i, 'tags': ['a', 'b' || i]} AS point,
                MAP {'k': i} AS pairs, INTERVAL (i) DAY AS span
            FROM generate_series(1, 60) AS s(i)
            """;

    /** Between them they decode everything, decode sparsely, and consult statistics, indexes and bloom filters. */
    private static final List<String> QUERIES = List.of(
            "FROM %s",
            "FROM %s",
            "FROM %s WHERE id IN (7, 44) OR town = 'town 9'",
            "FROM %s WHERE few = 2 AND price > 20 AND sold > DATE '2024-03-01' AND note LIKE 'a%%' AND wide < 50",
            "SELECT min(id), max(town), min(wide), max(seen), count(few), count(*) FROM %s",
            "SELECT id, point.x, ratio FROM %s ORDER BY ratio DESC LIMIT 3");

    private int files;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Trial(byte[] content, String query) {
        @Override
        public String toString() {
            return query;
        }
    }

    @BeforeEach
    void limitMemory() {
        session.set("memory_limit", "64MB");
    }

    @Test
    void parquet() throws IOException {
        var samples = new ArrayList<>(List.of(Files.readAllBytes(DATA.resolve("encodings.parquet"))));
        for (String codec : List.of("none", "none", "snappy", "zstd", "gzip", "lz4")) {
            samples.add(copy(
                    "parquet",
                    "compression " + codec + ", bloom_filter_columns 'id,town', row_group_size 40, page_rows "
                            + 10 * samples.size()));
        }
        fuzz(600, "parquet", random -> {
            byte[] sample = random.nextBoolean() ? samples.getFirst() : Mutator.pick(random, samples);
            return new Trial(ParquetDamage.of(random, sample), Mutator.pick(random, QUERIES));
        });
    }

    @Test
    void arrow() throws IOException {
        byte[] written = copy("arrow", "FORMAT arrow");
        List<Trial> samples = List.of(
                new Trial(written, "FROM %s"),
                new Trial(Files.readAllBytes(DATA.resolve("towns.arrows")), "FROM %s"),
                new Trial(
                        Files.readAllBytes(DATA.resolve("types.arrow")),
                        "SELECT * EXCLUDE (d50, either, ts_huge) FROM %s"));
        fuzz(400, "arrow", random -> {
            Trial sample = Mutator.pick(random, samples);
            return new Trial(Mutator.bytes(random, sample.content(), 0, sample.content().length), sample.query());
        });
    }

    @Test
    void csv() throws IOException {
        List<String> samples = List.of(
                new String(copy("csv", "HEADER"), StandardCharsets.UTF_8)
                        .substring(0, 900)
                        .replaceAll("\n[^\n]*$", ""),
                "Sales;;\r\n;;\r\nid;town;amount\r\n1;\"Lyon\r\nSud\";1.000,25\r\n2;São Paulo;-2,5\r\n;;\r\n",
                "sep=:\nid:sold:flag\n1:13/04/2025:true\n2:\"April 3, 2025\":FALSE\n",
                "# exported\nat\tkg\n2025-04-13 2:05 PM\t25e-1\n2025-04-13T14:05:09.5+02:00\t1,234.5\n",
                "'a', 'b'\n'it\\'s', 03-APR-2025\n'', 3 Apr 2025\nTotal, 7\n");
        List<String> options = List.of(
                "",
                "",
                "",
                ", null_padding = true",
                ", ignore_errors = true",
                ", skip = 1",
                ", comment = '#'",
                ", header = false",
                ", max_line_size = 40",
                ", types = ['INTEGER', 'DATE']",
                ", nullstr = ['7', '']");
        List<Charset> encodings = List.of(
                StandardCharsets.UTF_8, StandardCharsets.UTF_8, StandardCharsets.UTF_16, StandardCharsets.ISO_8859_1);
        fuzz(
                600,
                "csv",
                random -> new Trial(
                        damage(random, samples, Mutator.pick(random, encodings)),
                        "FROM read_csv(%s" + Mutator.pick(random, options) + ")"));
    }

    @Test
    void json() throws IOException {
        List<String> samples = List.of(
                new String(copy("json", "FORMAT json"), StandardCharsets.UTF_8)
                        .substring(0, 900)
                        .replaceAll("\n[^\n]*$", ""),
                "[{\"id\": 1, \"tags\": [[1.5], []], \"at\": \"2025-04-13\"},\n {\"id\": null, \"o\": {\"a\": \"\\u00e9\"}}]");
        fuzz(200, "json", random -> new Trial(damage(random, samples, StandardCharsets.UTF_8), "FROM %s"));
    }

    private static byte[] damage(Random random, List<String> samples, Charset encoding) {
        byte[] bytes =
                Mutator.text(random, Mutator.pick(random, samples), samples).getBytes(encoding);
        return random.nextInt(4) == 0 ? Mutator.bytes(random, bytes, 0, bytes.length) : bytes;
    }

    private byte[] copy(String extension, String options) throws IOException {
        run("COPY (" + ROWS + ") TO '@/sample." + extension + "' (" + options + ")");
        return Files.readAllBytes(folder.resolve("sample." + extension));
    }

    private void fuzz(int briefRounds, String extension, Function<Random, Trial> trials) {
        Fuzzer.run(briefRounds, trials, trial -> {
            // A new name, because what is known of a file is cached by its name, size and time.
            String name = files++ + "." + extension;
            write(name, trial.content());
            try {
                // A damaged count can describe billions of rows in a few bytes, as a sound one can.
                rows(trial.query().formatted("'@/" + name + "'").replaceFirst("(?<! LIMIT 3)$", " LIMIT 10000"));
            } finally {
                Files.delete(folder.resolve(name));
            }
        });
    }
}
