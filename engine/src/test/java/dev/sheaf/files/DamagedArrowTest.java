package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedArrowTest extends FilesFixture {
    private static final Path DATA = Path.of("src/test/resources/slt/files/data");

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

    /** The format has no checksums, so damage may also give other values. */
    @Test
    void damageIsNeverAnInternalError() throws IOException {
        byte[] whole = Files.readAllBytes(DATA.resolve("types.arrow"));
        session.execute("SET memory_limit = '64MB'");
        var random = new Random(1);
        int failures = 0;
        for (int round = 0; round < Integer.getInteger("fuzz.rounds", 100); round++) {
            byte[] damaged = whole.clone();
            random.ints(3, 0, damaged.length).forEach(at -> damaged[at] = (byte) random.nextInt());
            write(round + ".arrow", damaged);
            try {
                rows("SELECT * EXCLUDE (d50, either, ts_huge) FROM '@/" + round + ".arrow'");
            } catch (SheafException e) {
                assertThat(e.kind()).as("round %d: %s", round, e).isNotEqualTo(ErrorKind.INTERNAL);
                failures++;
            }
        }
        assertThat(failures).isPositive();
    }
}
