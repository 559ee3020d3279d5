package dev.sheaf.exec.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RollingSearchTest {
    @Test
    void findsWhatIndexOfFinds() {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            String text = text(random, random.nextInt(60));
            String needle = text(random, 1 + random.nextInt(6));
            int from = random.nextInt(text.length() + 1);
            int end = random.nextInt(from, text.length() + 1);
            assertThat(RollingSearch.find(bytes(text), from, end, bytes("-" + needle), 1, needle.length()))
                    .isEqualTo(text.indexOf(needle, from, end));
        }
    }

    private static String text(Random random, int length) {
        return random.ints(length, 0, 2).mapToObj(bit -> bit == 0 ? "a" : "ÿ").collect(Collectors.joining());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
