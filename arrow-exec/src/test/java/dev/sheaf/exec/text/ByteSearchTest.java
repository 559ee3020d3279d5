package dev.sheaf.exec.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteSearchTest {
    /** The first two differ by their lowest bit, which is where a test for zero bytes has its false alarms. */
    private static final String LETTERS = "bcbcB";

    private final Random random = new Random(1);

    @Test
    void agreesWithStringsInAnyPartOfAnArray() {
        for (int round = 0; round < 50_000; round++) {
            String text = letters(random.nextInt(40));
            String needle = letters(random.nextInt(6));
            int end = random.nextInt(text.length() + 1);
            int from = random.nextInt(end + 1);
            byte[] data = text.getBytes(ISO_8859_1);
            assertThat(ByteSearch.find(data, from, end, ("x" + needle).getBytes(ISO_8859_1), 1, needle.length()))
                    .isEqualTo(text.indexOf(needle, from, end));
            assertThat(ByteSearch.mayHoldInAnyCase(data, from, end, needle.getBytes(ISO_8859_1)))
                    .isEqualTo(text.substring(from, end)
                            .toLowerCase(Locale.ROOT)
                            .contains(needle.toLowerCase(Locale.ROOT)));
        }
    }

    private String letters(int count) {
        var text = new StringBuilder();
        random.ints(count, 0, LETTERS.length()).forEach(choice -> text.append(LETTERS.charAt(choice)));
        return text.toString();
    }
}
