package dev.sheaf.exec.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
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
                boolean survivesDecoding = Arrays.equals(new String(text, UTF_8).getBytes(UTF_8), text);
                if (Utf8Check.isValid(data, 1, text.length) != survivesDecoding) {
                    disagreements.add(HexFormat.of().formatHex(text));
                }
            }
        }
        assertThat(disagreements).isEmpty();
    }
}
