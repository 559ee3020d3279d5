package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedArrowTest extends FilesFixture {
    private static final Path DATA = Path.of("src/test/resources/slt/files/data");

    @ParameterizedTest
    @ValueSource(strings = {"types.arrow", "orders 100%.orc"})
    void everyTruncationIsAnErrorThatNamesTheFile(String name) throws IOException {
        byte[] whole = Files.readAllBytes(DATA.resolve(name));
        for (int length = 0; length < whole.length; length += Long.BYTES * Math.max(1, whole.length / 1000 * 4)) {
            String cut = length + name;
            write(cut, Arrays.copyOf(whole, length));
            assertFails("SELECT count(*) FROM '@/" + cut + "'").hasMessageContaining(cut);
        }
    }

    /** The stream has a schema, then three batches that each follow a dictionary, and the end marker. */
    @Test
    void aStreamMayEndAfterAnyMessageButNotWithinOne() throws IOException {
        byte[] whole = Files.readAllBytes(DATA.resolve("towns.arrows"));
        var counts = new ArrayList<String>();
        for (int length = 0; length <= whole.length; length += Integer.BYTES) {
            String cut = length + ".arrows";
            write(cut, Arrays.copyOf(whole, length));
            try {
                counts.add(rows("SELECT count(*) FROM '@/" + cut + "'"));
            } catch (SheafException e) {
                assertThat(e).hasMessageContaining(cut);
            }
        }
        assertThat(counts).containsExactly("0", "0", "140000", "140000", "280000", "280000", "420000", "420000");
    }

    @Test
    void aSecondStreamInOneFileIsNotPassedOver() throws IOException {
        byte[] one = Files.readAllBytes(DATA.resolve("towns.arrows"));
        write(
                "two.arrows",
                ByteBuffer.allocate(2 * one.length).put(one).put(one).array());
        assertFails("SELECT count(*) FROM '@/two.arrows'").hasMessageContaining("after the end of its stream");
    }
}
