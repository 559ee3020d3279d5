package dev.sheaf.datasource.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrcFooterTest {
    /** A struct of one timestamp, and one row. */
    private static final String SCHEMA = "2205080c120101" + "22020809" + "3001";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "no statistics, '', true",
        "a count without bounds, 3a0208013a020801, true",
        "only NULLs, 3a0208013a020800, false",
        "bounds in 1970, 3a0208013a0808014a0408021002, false"
    })
    void timestampsAreRefusedUnlessTheyAreKnownToFit(String name, String statistics, boolean isRefused)
            throws IOException {
        String footer = SCHEMA + statistics;
        String postscript = "08%02x".formatted(footer.length() / 2);
        Path file = Files.write(folder.resolve("a.orc"), HexFormat.of().parseHex(footer + postscript + "02"));
        var storage = new LocalStorage();
        try (FileInput input = storage.open(storage.list(file.toString()).getFirst())) {
            assertThat(OrcFooter.columnsBeyondNanoseconds(input).contains(0))
                    .as(name)
                    .isEqualTo(isRefused);
        }
    }
}
