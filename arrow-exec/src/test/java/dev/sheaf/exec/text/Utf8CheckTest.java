package dev.sheaf.exec.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8CheckTest {
    /** The bytes on both sides of every boundary in the encoding's table. */
    private static final byte[] EDGES = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    @Test
    void agreesWithTheJdkWhateverLiesAroundTheText() {
        var disagreements = new ArrayList<String>();
        for (int choice = 0; choice < Math.powExact(EDGES.length, 4); choice++) {
            int offset = 1 + choice % 11;
            var data = new byte[offset + 4 + choice % 7];
            Arrays.fill(data, (byte) 0x80);
            Arrays.fill(data, 1, offset, (byte) 'a');
            for (int i = 0, rest = choice; i < 4; i++, rest /= EDGES.length) {
                data[offset + i] = EDGES[rest % EDGES.length];
            }
            for (int end = offset; end <= offset + 4; end++) {
                byte[] text = Arrays.copyOfRange(data, 1, end);
                if (Utf8Check.isValid(data, 1, text.length) != survivesDecoding(text)) {
                    disagreements.add(HexFormat.of().formatHex(text));
                }
            }
        }
        assertThat(disagreements).isEmpty();
    }

    @Test
    void agreesWithTheJdkAnywhereInALongText() {
        var random = new Random(1);
        for (int round = 0; round < 100_000; round++) {
            byte[] text = randomText(random, 30 + random.nextInt(50));
            int at = random.nextInt(text.length);
            for (int end = Math.min(text.length, at + random.nextInt(5)); at < end; at++) {
                text[at] = EDGES[random.nextInt(EDGES.length)];
            }
            assertThat(Utf8Check.isValid(text, 0, text.length))
                    .as(() -> HexFormat.of().formatHex(text))
                    .isEqualTo(survivesDecoding(text));
        }
    }

    @Test
    void stringsThatCutACharacterAreInvalidThoughTheirDataIsValid() {
        var strings = new BytesVector(2, MemoryReservation.unbudgeted());
        strings.borrow("a€b".getBytes(UTF_8));
        for (int cut = 0; cut <= 5; cut++) {
            strings.lengths()[0] = cut;
            strings.starts()[1] = cut;
            strings.lengths()[1] = 5 - cut;
            assertThat(Utf8Check.areValid(strings, 2)).isEqualTo(cut != 2 && cut != 3);
        }
    }

    private static byte[] randomText(Random random, int characters) {
        var text = new StringBuilder();
        random.ints(characters, 0, 4).forEach(choice -> text.append("a ж€".charAt(choice)));
        return text.toString().getBytes(UTF_8);
    }

    private static boolean survivesDecoding(byte[] text) {
        return Arrays.equals(new String(text, UTF_8).getBytes(UTF_8), text);
    }
}
