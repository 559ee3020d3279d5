package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins that search for their pairs, on ranges or past NULLs, against nested loops that mean the same. */
class JoinSearchTest extends SpillFixture {
    private static final String PAIRS = "SELECT count(*), sum(a.i * 1009 + b.i), count(a.i), count(b.i) FROM ";

    @BeforeEach
    void createTables() {
        createRows("few", 300, 211);
        createRows("many", 2_500, 1_013);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.k < b.k",
                "a.k BETWEEN b.k AND b.k + 3",
                "a.k > b.k - 2 AND a.k < b.k + 2",
                "a.k <= b.k + b.i % 50 AND b.k <= a.k + a.i % 5",
                "a.k > b.k AND a.i < b.i AND a.k < b.k + 40",
                "a.i % 3 = b.i % 3 AND a.k >= b.k AND a.k < b.k + 9",
                "a.k % 2 IS NOT DISTINCT FROM b.k % 2 AND a.i BETWEEN b.i AND b.i + 4",
                "a.text > b.text AND a.text <= b.text || '5'",
                "'common' || a.k >= 'common1' || b.k AND a.i < b.i",
                "a.wide > b.wide AND a.wide <= b.wide + 3000000000000000000",
                "a.wide < b.k AND a.wide > -b.k",
                "a.fraction >= b.fraction AND -a.fraction > -b.fraction - 1",
                "a.span > b.span AND a.span <= b.span + INTERVAL '1 day'",
                "9223372036854775807 - a.k < 9223372036854775807 - b.k",
                "a.k <> 0 AND b.k <> 0 AND a.k < 1000 / b.k AND b.k > 500 / a.k"
            })
    void rangesFindWhatANestedLoopDoes(String condition) {
        for (String query : List.of(
                PAIRS + "many a JOIN few b ON %s",
                PAIRS + "many a, few b WHERE %s",
                PAIRS + "few a FULL JOIN many b ON %s",
                "SELECT count(*), sum(i) FROM many a WHERE EXISTS (FROM few b WHERE %s)",
                "SELECT count(*), sum(i) FROM few a WHERE NOT EXISTS (FROM many b WHERE %s)")) {
            String searching = query.formatted(condition);
            assertThat(session.explainAll(searching, ExplainMode.ANALYZE)).contains("ranges=");
            assertSameRows(searching, query.formatted("CASE WHEN " + condition + " THEN 1 END = 1"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"k, nullif(i % 7, 0)", "text, i % 2", "nullif(i % 5, 1), k, nullif(i % 3, 2)", "i, i % 9"})
    void rowsAreUnknownWhereTheyMatchInPart(String fields) {
        String[] names = {"x", "y", "z"};
        List<String> used =
                List.of(names).subList(0, fields.replaceAll("\\(.*?\\)", "").split(",").length);
        String row = String.join(", ", used);
        String tables =
                "WITH a(i, %1$s) AS (SELECT i, %2$s FROM many), b(%1$s) AS (SELECT %2$s FROM few WHERE i %% 2 = 0) "
                        .formatted(row, fields);
        String equal =
                used.stream().map(name -> "a.%1$s = b.%1$s".formatted(name)).collect(Collectors.joining(" AND "));
        assertSameRows(
                tables + "SELECT i, (%1$s) IN (FROM b) FROM a".formatted(row),
                tables
                        + "SELECT i, CASE WHEN bool_or(%1$s) THEN true WHEN bool_and((%1$s) IS FALSE) THEN false END FROM a, b GROUP BY i"
                                .formatted(equal));
    }

    @Test
    void aScalarLookupStillSeesASecondMatch() {
        assertFails(
                ErrorKind.DATA,
                "more than one row",
                () -> session.sql("SELECT (SELECT b.i FROM few b WHERE a.i BETWEEN b.i AND b.i + 1) FROM many a")
                        .execute()
                        .toList());
    }

    @Test
    void bothKindsSpill() {
        createRows("large", 50_000, 30_011);
        assertSpillsToSameRows("ranges=", PAIRS + "large a FULL JOIN large b ON a.k > b.k AND a.k < b.k + 2");
        assertSpillsToSameRows(
                "NULL_AWARE_MARK",
                "SELECT i, (k, i * 9) IN (SELECT k + 1, nullif(i, 9) FROM large WHERE i % 4 > 0) FROM many");
    }

    private void assertSameRows(String query, String reference) {
        assertThat(sortedRows(query)).as(query).isEqualTo(sortedRows(reference));
    }

    private List<String> sortedRows(String query) {
        return texts(session.sql(query).execute()).stream().sorted().toList();
    }
}
