package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects whose keys are data. In the texts, an apostrophe stands for a quote. */
class JsonMapsTest extends FilesFixture {
    private static final String ALL = "FROM '@/a.json'";

    private static String join(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private void save(int rows, IntFunction<String> row) {
        write("a.json", join(rows, "\n", row).replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 2000, 100_000})
    void rareKeysMakeAMapInLittleMemory(int keys) {
        save(100_000, i -> "{'m': {'sku" + i % keys + "': " + i + "}}");
        run("SET memory_limit = '16MB'");
        assertThat(columns(ALL)).isEqualTo("m MAP(VARCHAR, BIGINT)");
        assertThat(rows("SELECT count(m.sku7), min(m['sku8']), sum(cardinality(m)) " + ALL))
                .isEqualTo(100_000 / keys + "|8|100000");
    }

    @Test
    void keysThatMostObjectsHaveStayFields() {
        save(3, _ -> "{'s': {" + join(300, ",", key -> "'k" + key + "': 1") + "}}");
        assertThat(columns(ALL)).startsWith("s STRUCT(k0 BIGINT, k1 BIGINT");
    }

    @Test
    void rareKeysOfDifferentTypesStayFieldsUntilThereAreTooMany() {
        save(100, i -> "{'s': {'k" + i + "': " + (i % 2 == 0 ? "1" : "[true]") + "}}");
        assertThat(columns(ALL)).startsWith("s STRUCT(k0 BIGINT, k1 BOOLEAN[]");
        save(1001, i -> "{'s': {'k" + i + "': " + (i % 2 == 0 ? "1" : "[true]") + "}}");
        assertThat(rows(ALL + " LIMIT 2")).isEqualTo("{k0=1} / {k1='[true]'}");
    }

    @Test
    void keysMayBeDataAtSeveralLevels() {
        save(700, i -> "{'m': {'u" + i + "': {" + join(800, ",", day -> "'" + (i + day) + "': 1") + "}}}");
        run("SET memory_limit = '64MB'");
        assertThat(columns(ALL)).isEqualTo("m MAP(VARCHAR, MAP(VARCHAR, BIGINT))");
        assertThat(rows("SELECT sum(cardinality(m.u5)) " + ALL)).isEqualTo("800");
    }

    @Test
    void rowsOfTooManyKeysAreMapsThemselves() {
        save(10_001, i -> "{'k" + i + "': " + i + "}");
        assertThat(rows("SELECT max(json.k9) " + ALL)).isEqualTo("9");
        assertThat(rows("SELECT max(k9) FROM read_json('@/a.json', columns = {'k9': 'INTEGER'})"))
                .isEqualTo("9");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000, 1499})
    void aRepeatedKeyIsAnErrorInAMapToo(int repeated) {
        save(1, _ -> "{'m': {" + join(1500, ",", key -> "'k" + key + "': 1") + ", 'k" + repeated + "': 2}}");
        assertFails(ALL).hasMessageContaining("the key 'k" + repeated + "' is repeated");
    }

    @Test
    void aStatedMapCastsItsKeysAndKeepsThemDistinct() {
        String query = "FROM read_json('@/a.json', columns = {'m': 'MAP(INTEGER, DECIMAL(3,2))'})";
        save(1, _ -> "{'m': {'1': 0.5, '02': null}}");
        assertThat(rows(query)).isEqualTo("{1=0.50, 2=NULL}");
        save(1, _ -> "{'m': {'1': 1, '01': 2}}");
        assertFails(query).hasMessageContaining("the key '01' repeats another");
    }
}
