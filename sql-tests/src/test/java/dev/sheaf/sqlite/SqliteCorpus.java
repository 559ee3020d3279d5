package dev.sheaf.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Files of SQLite's sqllogictest corpus, read from the jar that the Maven profile {@code sqlite-corpus} adds. Each
 * record must pass, or fail by a known {@link Difference}. {@code -Dcorpus=FILE,FILE} runs others than the sample.
 */
class SqliteCorpus {
    private static final String SAMPLE = """
            select1 select2 select3 select4 select5
            evidence/in1 evidence/in2 evidence/slt_lang_createview evidence/slt_lang_dropindex
            evidence/slt_lang_droptable evidence/slt_lang_dropview evidence/slt_lang_update
            index/between/1000/slt_good_0 index/commute/10/slt_good_10 index/delete/1/slt_good_0
            index/in/10/slt_good_5 index/orderby/10/slt_good_4 index/orderby_nosort/10/slt_good_14
            index/random/1000/slt_good_4 index/view/1000/slt_good_0
            random/aggregates/slt_good_129 random/expr/slt_good_1 random/groupby/slt_good_13
            random/select/slt_good_124""";

    static Stream<String> files() {
        return Stream.of(System.getProperty("corpus", SAMPLE).split("[,\\s]+"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void passesOrDiffersByDialect(String file) throws IOException, SQLException {
        List<CorpusRecord> records = read(file);
        var explained = new EnumMap<Difference, Integer>(Difference.class);
        var unexplained = new ArrayList<String>();
        int passed = records.size();
        long start = System.nanoTime();
        try (Connection connection = DriverManager.getConnection("jdbc:sheaf:")) {
            for (CorpusRecord record : records) {
                String failure = new CorpusRunner(connection).run(record).orElse(null);
                if (failure != null) {
                    passed--;
                    Difference.explaining(record, failure)
                            .ifPresentOrElse(
                                    difference -> explained.merge(difference, 1, Integer::sum),
                                    () -> unexplained.add(
                                            file + ":" + record.line() + ": " + failure + "\n" + record.sql()));
                }
            }
        }
        System.out.printf(
                "%s: %d of %d pass in %.1f s %s%n",
                file, passed, records.size(), (System.nanoTime() - start) / 1e9, explained);
        unexplained.forEach(System.out::println);
        assertThat(unexplained.size()).as("unexplained failures").isZero();
    }

    private static List<CorpusRecord> read(String file) throws IOException {
        try (InputStream text = SqliteCorpus.class.getResourceAsStream("/test/" + file + ".test")) {
            assertThat(text)
                    .as(file + " in the corpus, which -Psqlite-corpus adds")
                    .isNotNull();
            return CorpusRecord.parse(
                    new String(text.readAllBytes(), UTF_8).lines().toList());
        }
    }
}
