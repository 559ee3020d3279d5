package dev.sheaf.exec.function.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import java.util.ArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LetterCaseTest {
    private static final int END_OF_CASES = 0x20000;

    @ParameterizedTest
    @EnumSource
    void bytesConvertAsCharactersDo(LetterCase wanted) {
        var result = new BytesVector(1, MemoryReservation.unbudgeted());
        var wrong = new ArrayList<String>();
        for (int character = 0; character < END_OF_CASES; character++) {
            if (Character.getType(character) != Character.SURROGATE) {
                String text = "@AZ[`az{Жж".substring(character % 11)
                        + Character.toString(character)
                        + "qQ".repeat(character % 3);
                var expected = new StringBuilder();
                text.codePoints().map(wanted::convert).forEach(expected::appendCodePoint);
                byte[] data = ("X" + text).getBytes(UTF_8);
                result.reset();
                wanted.convert(new Text(data, 1, data.length), result, 0);
                if (!result.getText(0).contentEquals(expected)) {
                    wrong.add(text);
                }
            }
        }
        assertThat(wrong).isEmpty();
    }

    /** ILIKE's quick rejection relies on it. */
    @Test
    void onlyTwoAsciiLettersAreTheLowerCaseOfOthers() {
        assertThat(IntStream.rangeClosed(0x80, Character.MAX_CODE_POINT)
                        .map(LetterCase.LOWER::convert)
                        .filter(lower -> lower < 0x80))
                .containsExactly((int) 'i', (int) 'k');
    }
}
