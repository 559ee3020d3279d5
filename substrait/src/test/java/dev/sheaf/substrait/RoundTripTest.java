package dev.sheaf.substrait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import dev.sheaf.substrait.Substrait.OuterReferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every query of the engine's correlated SQL cases, and of this module's own, gives the same columns and rows after each
 * kind of round trip, and substrait-java accepts its plan. The property {@code substrait.cases} names another folder of cases.
 */
class RoundTripTest {
    private static final String CORRELATED = "../sql-tests/src/test/resources/slt/correlated";

    /** Substrait has no recursion, and no way to compare one draw with several values. */
    private static final Pattern UNWRITABLE = Pattern.compile("CASE floor\\(random|\\(WITH RECURSIVE");

    @TempDir
    Path scratch;

    static List<Path> files() throws IOException {
        try (Stream<Path> cases = Files.walk(Path.of(System.getProperty("substrait.cases", CORRELATED)))) {
            return Stream.concat(cases.sorted(), Stream.of(Path.of("src/test/resources/round_trip.slt")))
                    .filter(file -> file.toString().endsWith(".slt"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void everyQuerySurvives(Path file) throws IOException {
        String text =
                Files.readString(file).replace("${TMP}", scratch.toString()).replaceAll("(?m)^(#|skipif ).*\n", "");
        try (Session session = Sheaf.open()) {
            for (String record : text.strip().split("\n\n+", -1)) {
                String header = record.lines().findFirst().orElseThrow();
                String sql = record.substring(header.length()).split("\n----", -1)[0];
                if (header.equals("statement ok")) {
                    session.execute(sql).close();
                } else if (UNWRITABLE.matcher(sql).find()) {
                    assertThatThrownBy(() -> Substrait.toBytes(List.of(session.sql(sql))))
                            .as(sql)
                            .hasMessageMatching(".*(a recursive CTE|a volatile operand).*");
                } else if (!header.contains("error")) {
                    check(session, sql, header.contains("rowsort"));
                }
            }
        }
    }

    private static void check(Session session, String sql, boolean unordered) {
        List<DataFrame> query = List.of(session.sql(sql));
        byte[] anchored = Substrait.toBytes(query);
        var copies = new ArrayList<>(Substrait.fromBytes(session, anchored));
        try {
            byte[] counted = Substrait.toBytes(query, OuterReferences.STEPS_OUT);
            assertThatCode(() -> SubstraitJava.read(counted)).as(sql).doesNotThrowAnyException();
            copies.addAll(Substrait.fromBytes(session, counted));
            copies.addAll(Substrait.fromJson(session, Substrait.toJson(query, OuterReferences.STEPS_OUT)));
        } catch (SheafException refusal) {
            assertThat(refusal).as(sql).hasMessageMatching("(A lateral join cannot be|steps_out would be ambiguous).*");
            assertThatThrownBy(() -> Substrait.toJson(query)).hasMessageStartingWith("JSON would lose");
        }
        UnaryOperator<List<String>> arrange =
                rows -> unordered ? rows.stream().sorted().toList() : rows;
        List<String> expected = arrange.apply(Rows.of(query.getFirst()));
        for (DataFrame copy : copies) {
            assertThat(describe(copy)).as(sql).isEqualTo(describe(query.getFirst()));
            assertThat(arrange.apply(Rows.of(copy))).as(sql).isEqualTo(expected);
        }
    }

    /** A bare NULL has no type in Substrait, and comes back as an integer. */
    private static String describe(DataFrame frame) {
        return frame.columns().stream()
                .map(column -> column.name() + " " + column.type().replace("NULL", "INTEGER"))
                .collect(Collectors.joining(", "));
    }
}
