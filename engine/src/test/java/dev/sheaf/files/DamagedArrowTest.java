package dev.sheaf.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedArrowTest extends FilesFixture {
    private static final Path DATA = Path.of("../sql-tests/src/test/resources/slt/files/data");

    /** Messages are aligned to 8 bytes, so the cuts include those between two batches. */
    @ParameterizedTest
    @ValueSource(strings = {"towns.arrows", "types.arrow", "orders 100%.orc"})
    void everyTruncationIsAnErrorThatNamesTheFile(String name) throws IOException {
        byte[] whole = Files.readAllBytes(DATA.resolve(name));
        for (int length = 0; length < whole.length; length += Long.BYTES * Math.max(1, whole.length / 1000 * 4)) {
            String cut = length + name;
            write(cut, Arrays.copyOf(whole, length));
            assertFails("SELECT count(*) FROM '@/" + cut + "'").hasMessageContaining(cut);
        }
    }
}
