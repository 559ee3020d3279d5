package dev.sheaf.datasource.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.memory.MemoryReservation;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The scan trusts the survey, so the checker must agree with Jackson on what is valid. */
class JsonCheckerTest {
    private static final List<String> ROWS = List.of(
            "{\"id\":10,\"name\":\"a rather long é text\",\"tags\":[\"x\",null,true,false],\"at\":{\"x\":-0.5e+3}}",
            "{ \"id\" : 0 , \"n\\u00e4me\" : \"a\\\"b\\\\\\n\\ud83d\\ude00\" , \"tags\" : [ ] , \"at\" : { } }",
            "[NaN,-Infinity,1E2,[[]],\"\"]",
            "12.25",
            "null");
    private static final String EDITS = "{}[]\",:\\ \n\t\0-+.0179eEnux/é";

    @ParameterizedTest
    @EnumSource(names = {"SERIES", "ARRAY"})
    void damagedRowsAreJudgedAsJacksonJudgesThem(JsonLayout layout) {
        var random = new Random(1);
        int valid = 0;
        for (int trial = 0; trial < 10_000; trial++) {
            String row = ROWS.get(random.nextInt(ROWS.size()));
            var damaged = new StringBuilder(row);
            int at = random.nextInt(row.length());
            int edit = random.nextInt(EDITS.length());
            damaged.replace(at, at + random.nextInt(2), EDITS.substring(edit, edit + random.nextInt(2)));
            String text = layout == JsonLayout.ARRAY ? "[" + row + "," + damaged + "]" : row + "\n" + damaged;
            valid += assertAgreement(text, layout) ? 1 : 0;
        }
        assertThat(valid).isBetween(2000, 8000);
    }

    @Test
    void theLimitsAreJacksons() {
        assertThat(assertAgreement("[".repeat(60) + "]".repeat(60), JsonLayout.ARRAY))
                .isTrue();
        assertThat(assertAgreement("[".repeat(61) + "]".repeat(61), JsonLayout.ARRAY))
                .isFalse();
        assertThat(assertAgreement("[" + "1".repeat(1000) + "]", JsonLayout.SERIES))
                .isTrue();
        assertThat(assertAgreement("[" + "1".repeat(1001) + "]", JsonLayout.SERIES))
                .isFalse();
        assertThat(assertAgreement("{\"" + "k".repeat(50_000) + "\":1}", JsonLayout.SERIES))
                .isTrue();
        assertThat(assertAgreement("{\"" + "k".repeat(50_001) + "\":1}", JsonLayout.SERIES))
                .isFalse();
    }

    @Test
    void aKeyIsRepeatedInAnySpelling() {
        assertThat(faultOf("{\"a\":1,\"b\":2} {\"a\":1,\"\\u0061\":2}", JsonLayout.SERIES))
                .isEqualTo("the key 'a' is repeated in one object");
    }

    /** Returns whether the text is valid. */
    private static boolean assertAgreement(String text, JsonLayout layout) {
        try (var rows = new JsonRows(chunk(text), layout)) {
            BadRow expected = rows.firstFault();
            assertThat(faultOf(text, layout)).as(text).isEqualTo(expected == null ? null : expected.reason());
            return expected == null;
        }
    }

    private static String faultOf(String text, JsonLayout layout) {
        var places = new JsonShape.Places(MemoryReservation.unbudgeted());
        JsonShape shape = JsonShape.ofRows();
        try {
            var rows = new JsonChecker(chunk(text), layout);
            rows.readRows(() -> shape.includeRow(rows, new ValueKinds.Readers(), places));
            return null;
        } catch (BadRow row) {
            return row.reason();
        }
    }

    private static TextChunk chunk(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return new TextChunk(0, bytes, bytes.length);
    }
}
