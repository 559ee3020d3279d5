package dev.sheaf.datasource.csv.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What is read a word at a time must be what is read a byte at a time. */
class WordParsingTest {
    private static final String EDITS = "0123456789-+.,:/ TZeé";

    private final Random random = new Random(1);

    @Test
    void aPlainNumberIsTheNumberOfItsText() {
        var plain = new PlainNumber();
        var general = new NumberText(null);
        for (int trial = 0; trial < 20_000; trial++) {
            String whole = Long.toString(random.nextLong() >> random.nextInt(64));
            String text = damage(random.nextBoolean() ? whole : whole + "." + random.nextInt(1 << random.nextInt(31)));
            int length = utf8(text).length;
            byte[] data = utf8(text + "12345678");
            boolean isPlain = text.matches("-?\\d+(\\.\\d+)?")
                    && text.replaceAll("\\D", "").length() <= 15;
            assertThat(plain.read(data, 0, length)).as(text).isEqualTo(isPlain);
            if (isPlain) {
                assertThat(general.read(data, 0, length, Convention.DECIMAL_POINT))
                        .isTrue();
                assertThat(List.<Object>of(plain.toLong(), plain.toDouble(), plain.scale()))
                        .as(text)
                        .containsExactly(general.toLong(), Double.parseDouble(text), general.scale());
            }
        }
    }

    /** A blank in front keeps a date from being read by words. */
    @Test
    void anIsoDateIsTheDateOfItsText() {
        List<String> dates = List.of(
                "2024-02-29", "1999-12-31 23:59:59", "0001-04-30T10:00:00.123456789+02:00", "2025-01-01 12:00:00 AM");
        var date = new DateText();
        for (int trial = 0; trial < 20_000; trial++) {
            String text = damage(dates.get(trial % dates.size()));
            assertThat(describe(date, text)).as(text).isEqualTo(describe(date, " " + text));
        }
    }

    private static List<Object> describe(DateText date, String text) {
        byte[] data = utf8(text);
        if (!date.read(data, 0, data.length)) {
            return List.of();
        }
        return List.of(
                date.epochDay(Convention.DAY_FIRST),
                date.epochDay(Convention.MONTH_FIRST),
                date.nanos(),
                date.offsetSeconds(),
                List.of(date.hasTime(), date.hasZone(), date.isShort(), date.isDotted()));
    }

    /** Replaces, inserts or removes a character, or does nothing. */
    private String damage(String text) {
        int at = random.nextInt(text.length());
        int edit = random.nextInt(EDITS.length());
        return new StringBuilder(text)
                .replace(at, at + random.nextInt(2), EDITS.substring(edit, edit + random.nextInt(2)))
                .toString();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
