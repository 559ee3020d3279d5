package dev.sheaf.datasource.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.logical.catalog.Table;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text is UTF-8 unless a byte order mark or an option says otherwise. */
class EncodingTest extends CsvFixture {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkGivesTheEncoding(String encoding) {
        Table table = read(List.of("\uFEFFannée;prix\nZürich;5 €\n".getBytes(Charset.forName(encoding))), null);
        assertThat(columns(table)).isEqualTo("année VARCHAR, prix VARCHAR");
        assertThat(rows(table)).isEqualTo("Zürich|5 €");
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, Zürich",
        "windows-1250, Přerov",
        "windows-1254, Iğdır",
        "windows-1251, Москва",
        "macroman, Chloë",
        "utf-16le, Lyon",
        "utf-16be, Lyon"
    })
    void anyOtherEncodingMustBeGiven(String encoding, String town) {
        List<byte[]> file = List.of(("id,town\n1," + town + "\n").getBytes(Charset.forName(encoding)));
        assertThatThrownBy(() -> read(file, null)).hasMessageContaining("encoding =");
        assertThat(rows(read(file, "encoding=" + encoding))).isEqualTo("1|" + town);
    }

    @Test
    void aWorkbookUnderACsvNameIsCalledOne() {
        assertFails("PK\3\4\24\0", null).contains("Excel workbook");
    }
}
