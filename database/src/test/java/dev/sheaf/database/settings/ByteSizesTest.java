package dev.sheaf.database.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ByteSizesTest {
    @ParameterizedTest
    @CsvSource({"4096, 4096", "10B, 10", "256MB, 256000000", "256 mib, 268435456", "1.5GB, 1500000000", "2G, 2000000000"
    })
    void readsDecimalAndBinaryUnits(String text, long bytes) {
        assertThat(ByteSizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "MB", "0", "0.1B", "-1GB", "1e3", "1iB", "80%", "9999999999TB"})
    void refusesWhatIsNoPositiveSize(String text) {
        assertThat(ByteSizes.parse(text)).isNull();
    }
}
