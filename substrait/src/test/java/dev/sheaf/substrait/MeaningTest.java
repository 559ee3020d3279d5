package dev.sheaf.substrait;

import static dev.sheaf.substrait.Json.I32;
import static dev.sheaf.substrait.Json.call;
import static dev.sheaf.substrait.Json.field;
import static dev.sheaf.substrait.Json.filter;
import static dev.sheaf.substrait.Json.invocation;
import static dev.sheaf.substrait.Json.literal;
import static dev.sheaf.substrait.Json.plan;
import static dev.sheaf.substrait.Json.project;
import static dev.sheaf.substrait.Json.read;
import static dev.sheaf.substrait.Json.root;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.substrait.wire.JsonPlans;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a function or a type of a plan has a namesake in Sheaf that means something else. */
class MeaningTest {
    private static final String ONE = read("one", "'k'", I32);

    @AutoClose
    private final Session session = Sheaf.open();

    @BeforeEach
    void createTable() {
        session.execute("CREATE TABLE one AS SELECT -1 AS k, '1970-01-01 00:00:00.4999996'::TIMESTAMP_NS AS ts");
    }

    private static String text(String value) {
        return literal("string", "'" + value + "'");
    }

    private static String cast(String input, String type) {
        return "{'cast':{'input':%s,'type':%s}}".formatted(input, type);
    }

    private static String giving(String type, String call) {
        return call.replaceFirst("'arguments'", "'outputType':" + type + ",'arguments'");
    }

    private static String calling(String function, String expression) {
        return plan(List.of(function), root(project(ONE, expression)));
    }

    /** The last column of the one row, which must be the same once Sheaf has written the plan again. */
    private String value(String plan) {
        List<DataFrame> frames = Substrait.fromJson(session, plan);
        String value = lastValue(frames);
        assertThat(lastValue(Substrait.fromBytes(session, Substrait.toBytes(frames))))
                .isEqualTo(value);
        return value;
    }

    private static String lastValue(List<DataFrame> frames) {
        DataFrame frame = frames.getFirst();
        return frame.execute().toList().getFirst().getString(frame.columns().size() - 1);
    }

    @ParameterizedTest
    @CsvSource({"like, false", "ilike, true"})
    void aNullEscapeIsNoEscape(String function, String matches) {
        String test = call(0, text("abc"), text("A%"), literal("null", "{'string':{}}"));
        assertThat(value(calling(function, test))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1970-01-01 00:00:01.25        | 'precisionTimestamp':{}                | 1970-01-01 00:00:01
            1969-12-31 23:59:58.7496      | 'precisionTimestamp':{'precision':3}   | 1969-12-31 23:59:58.75
            1970-01-01 00:00:00.123456789 | 'precisionTimestamp':{'precision':7}   | 1970-01-01 00:00:00.1234568
            1970-01-01 02:00:01.5+02      | 'precisionTimestampTz':{'precision':0} | 1970-01-01 00:00:02+00
            01:02:03.456                  | 'precisionTime':{'precision':1}        | 01:02:03.5
            1 month -1.5 seconds          | 'intervalCompound':{'precision':0}     | 1 month -00:00:02
            1.26 seconds                  | 'intervalDay':{'precision':1}          | 00:00:01.3
            1.26 seconds                  | 'intervalDay':{}                       | 00:00:01.26
            abcdef                        | 'varchar':{'length':3}                 | abc
            ab                            | 'fixedChar':{'length':3}               | ab
            """)
    void aCastKeepsNoMoreThanItsTypeHolds(String input, String type, String expected) {
        assertThat(value(calling("unused", cast(text(input), "{" + type + "}"))))
                .isEqualTo(expected);
    }

    @Test
    void aDeclaredPrecisionRoundsOnce() {
        String seconds = "{'precisionTimestamp':{}}";
        assertThat(value(plan(root(read("one", "'ts'", seconds))))).isEqualTo("1970-01-01 00:00:00");
        String later = literal("precisionTimestamp", "{'precision':1,'value':17}");
        assertThat(value(calling("coalesce:any", giving(seconds, call(0, later)))))
                .isEqualTo("1970-01-01 00:00:02");
        String list = cast(literal("list", "{'values':[{'timestamp':1}]}"), "{'list':{'type':" + seconds + "}}");
        assertThatThrownBy(() -> value(calling("unused", list))).hasMessageContaining("lower precision within");
    }

    private static String absFrom(String form, String source) {
        return calling("abs:i32", call(0, field(0)))
                .replace(
                        "{\"extensions\"",
                        "{\"extension%1$ss\":[{\"extension%1$sAnchor\":7,\"%2$s\":\"%3$s\"}],\"extensions\""
                                .formatted(form, form.equals("Urn") ? "urn" : "uri", source))
                .replace("\"functionAnchor\"", "\"extension" + form + "Reference\":7,\"functionAnchor\"");
    }

    @ParameterizedTest
    @CsvSource({
        "Urn, extension:com.example:functions_arithmetic",
        "Urn, extension:dev.sheaf:other",
        "Uri, https://example.com/functions_arithmetic.yaml",
        "Uri, /functions_mine.yaml"
    })
    void aForeignFunctionIsRefusedInBothForms(String form, String source) {
        String plan = absFrom(form, source);
        byte[] binary = JsonPlans.parse(plan).toByteArray();
        String message = "function abs:i32 of the extension " + source;
        assertThatThrownBy(() -> value(plan)).hasMessageContaining(message);
        assertThatThrownBy(() -> lastValue(Substrait.fromBytes(session, binary)))
                .hasMessageContaining(message);
    }

    /** Sheaf's YAML has {@code abs:any}, but plans that it wrote before it had one name their arguments' types. */
    @ParameterizedTest
    @CsvSource({
        "Urn, extension:io.substrait:functions_arithmetic",
        "Urn, extension:dev.sheaf:functions",
        "Uri, https://github.com/substrait-io/substrait/blob/main/extensions/functions_arithmetic.yaml",
        "Uri, /functions_arithmetic.yaml"
    })
    void aKnownExtensionsFunctionRuns(String form, String source) {
        assertThat(value(absFrom(form, source))).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, -0.0, -1.0})
    void theSignOfAFloatIsAFloat(double sign) {
        String plan = calling("sign:fp64", call(0, cast(text(String.valueOf(sign * 3)), "{'fp64':{}}")));
        assertThat(Substrait.fromJson(session, plan)
                        .getFirst()
                        .execute()
                        .toList()
                        .getFirst()
                        .get(1))
                .isEqualTo(Double.valueOf(sign));
    }

    @Test
    void anIntegerPowerIsExactOrFails() {
        String power = giving("{'i64':{}}", call(0, literal("i64", 3), literal("i64", "%d")));
        assertThat(value(calling("power:i64_i64", power.formatted(30)))).isEqualTo("205891132094649");
        assertThatThrownBy(() -> value(calling("power:i64_i64", power.formatted(39))))
                .hasMessageContaining("DECIMAL(15,0)");
    }

    @Test
    void theProductOfNoRowsIsOne() {
        String product = "{'aggregate':{'input':%s,'measures':[{'measure':{%s,'outputType':{'i64':{}}}}]}}"
                .formatted(filter(ONE, literal("boolean", false)), invocation(0, field(0)));
        assertThat(value(plan(List.of("product:i32"), root(product)))).isEqualTo("1");
    }
}
