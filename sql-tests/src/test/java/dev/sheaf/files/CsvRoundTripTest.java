package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What COPY writes reads back with the same rows, however much it looks like something else. */
class CsvRoundTripTest extends FilesFixture {
    private static final int TABLES = 60;
    private static final List<String> NAMES =
            List.of("a", "my tags", "2024", "1", "2024-01-31", "true", "null", "#", "x;y", "x|y;z", "p,q", "'s'");
    private static final List<String> TEXTS = Stream.concat(
                    Stream.of("NULL", "NULL", "NULL", "''", "''"),
                    Stream.of(
                                    "x", " x", "n/a", "a|b", "a;b;c", "a\tb", "a,b", "\"", "\\\"", "'q'", "#c", "a\nb",
                                    "Total")
                            .map(text -> "'" + text.replace("'", "''") + "'"))
            .toList();
    private static final List<String> NUMBERS = List.of("NULL", "0", "1", "2", "2024");

    @ParameterizedTest
    @ValueSource(strings = {"FORMAT csv", "DELIMITER ';'", "DELIMITER '|'", "DELIMITER '\\t'"})
    void randomTables(String options) {
        var random = new Random(options.hashCode());
        for (int table = 0; table < TABLES; table++) {
            var names = new ArrayList<>(NAMES);
            Collections.shuffle(names, random);
            var columns = new ArrayList<String>();
            var pools = new ArrayList<List<String>>();
            for (String name : names.subList(0, 1 + random.nextInt(3))) {
                boolean isText = random.nextInt(3) > 0;
                columns.add("\"" + name + (isText ? "\" VARCHAR" : "\" BIGINT"));
                pools.add(isText ? TEXTS : NUMBERS);
            }
            Supplier<String> row = () -> pools.stream()
                    .map(pool -> pool.get(random.nextInt(pool.size())))
                    .collect(Collectors.joining(", ", "(", ")"));
            String values = Stream.generate(row).limit(1 + random.nextInt(4)).collect(Collectors.joining(", "));
            // A quoted number above nothing but empty lines is refused as ambiguous.
            values += pools.size() == 1 ? (pools.contains(TEXTS) ? ", ('z')" : ", (7)") : "";
            String file = "'@/" + table + ".csv'";
            String script = """
                    CREATE OR REPLACE TABLE t (%1$s); INSERT INTO t VALUES %2$s; COPY t TO %3$s (%4$s);
                    CREATE OR REPLACE TABLE back (%1$s); COPY back FROM %3$s""".formatted(String.join(", ", columns), values, file, options);
            run(script);

            String written = rows("FROM t");
            assertThat(rows("FROM back")).as(script).isEqualTo(written);
            assertThat(rows("FROM " + file)).as(script).isEqualTo(written);
        }
    }
}
