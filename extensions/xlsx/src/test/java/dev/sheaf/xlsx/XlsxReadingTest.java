package dev.sheaf.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.files.FilesFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class XlsxReadingTest extends FilesFixture {
    private static final String MAIN = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /** The styles are: 1 a date, 2 a timestamp, 3 a time, 4 a duration, and 5 a number whose format has letters. */
    private static final String STYLES = """
            <numFmts><numFmt numFmtId='164' formatCode='[Red]0.0&quot; days&quot;'/></numFmts><cellXfs><xf numFmtId='0'/>
            <xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='21'/><xf numFmtId='46'/><xf numFmtId='164'/></cellXfs>""";

    /** Rows as {@code a|1 / b|2}, where {@code 45000@1} has a style and a cell in XML stands for itself. */
    private void sheet(String rows) throws IOException {
        workbook("a.xlsx", "", xml(rows), 0);
    }

    private static String xml(String rows) {
        return Stream.of(rows.split(" / ", -1))
                .map(row -> Stream.of(row.split("\\|", -1))
                        .map(XlsxReadingTest::cell)
                        .collect(Collectors.joining("", "<row>", "</row>")))
                .collect(Collectors.joining());
    }

    private static String cell(String text) {
        if (text.isEmpty() || text.startsWith("<")) {
            return text.isEmpty() ? "<c/>" : text;
        }
        String[] parts = (text + "@0").split("@", -1);
        return parts[0].matches("-?([1-9]\\d*|0)(\\.\\d+)?")
                ? "<c s='" + parts[1] + "'><v>" + parts[0] + "</v></c>"
                : "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private void workbook(String name, String properties, String rows, int paddingMebibytes) throws IOException {
        String type = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
        Map<String, String> parts = Map.of(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/styles.xml' ContentType='" + type + "styles+xml'/>"
                        + "<Override PartName='/xl/sharedStrings.xml' ContentType='" + type
                        + "sharedStrings+xml'/></Types>",
                "xl/workbook.xml",
                "<workbook " + MAIN + " xmlns:r='" + RELATIONS + "'><workbookPr " + properties + "/><sheets>"
                        + "<sheet name='Notes' state='hidden' r:id='n'/><sheet name='Data' r:id='d'/></sheets></workbook>",
                "xl/_rels/workbook.xml.rels",
                "<Relationships><Relationship Id='n' Target='worksheets/n.xml'/><Relationship Id='d' Target='worksheets/d.xml'/></Relationships>",
                "xl/styles.xml",
                "<styleSheet " + MAIN + ">" + STYLES + "</styleSheet>",
                "xl/sharedStrings.xml",
                "<sst " + MAIN + "><si><r><t>a_x000D_</t></r><r><t>b</t></r></si></sst>",
                "xl/worksheets/n.xml",
                "<worksheet " + MAIN + "><sheetData>" + xml("note / hidden") + "</sheetData></worksheet>",
                "xl/worksheets/d.xml",
                "<worksheet " + MAIN + "><sheetData>" + rows + "</sheetData></worksheet>");
        try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
            }
            zip.putNextEntry(new ZipEntry("xl/worksheets/padding.xml"));
            for (int i = 0; i < paddingMebibytes; i++) {
                zip.write(new byte[1 << 20]);
            }
        }
    }

    @Test
    void aCellsOwnTypeDecides() throws IOException {
        sheet(
                "code|n|x|day|at|time|span|mixed / 00123|1|1.5@5|45351@1|45351.5@2|0.75@3|1.5@4|7 / =1+1|2|2|59@1|45351@1|||<c t='s'><v>0</v></c>");
        assertThat(columns("FROM '@/a.xlsx'"))
                .isEqualTo(
                        "code VARCHAR, n BIGINT, x DOUBLE, day DATE, at TIMESTAMP, time TIME, span INTERVAL, mixed VARCHAR");
        assertThat(rows("FROM '@/a.xlsx'"))
                .isEqualTo("00123|1|1.5|2024-02-29|2024-02-29 12:00:00|18:00:00|36:00:00|7 / "
                        + "=1+1|2|2.0|1900-02-28|2024-02-29 00:00:00|NULL|NULL|a\rb");
        assertThat(typeAndFirst("SELECT day FROM read_xlsx('@/a.xlsx', all_varchar = true)"))
                .isEqualTo("(VARCHAR, 2024-02-29)");
    }

    @Test
    void datesMayCountFrom1904() throws IOException {
        workbook("a.xlsx", "date1904='1'", xml("day / 43889@1 / 0@1"), 0);
        assertThat(rows("FROM '@/a.xlsx'")).isEqualTo("2024-02-29 / 1904-01-01");
    }

    @Test
    void aTitleAndBlankRowsChangeNothing() throws IOException {
        for (String above :
                List.of("", " /  / ", "Sales / ", "Sales /  / Region:|North /  / ", "Sales / 45351@1 /  / ")) {
            sheet(above + "|item|qty|price /  / |tea|2|3 /  / |jam||4 / ");
            assertThat(columns("FROM '@/a.xlsx'")).as(above).isEqualTo("item VARCHAR, qty BIGINT, price BIGINT");
            assertThat(rows("FROM '@/a.xlsx'")).as(above).isEqualTo("tea|2|3 / jam|NULL|4");
        }
    }

    @Test
    void aRowOfDataIsNeitherTitleNorHeader() throws IOException {
        sheet("tea|1 / jam|2");
        assertThat(rows("SELECT a, b FROM '@/a.xlsx'")).isEqualTo("tea|1 / jam|2");
        sheet("a||A / x|y|z");
        assertThat(columns("FROM '@/a.xlsx'")).isEqualTo("a VARCHAR, B VARCHAR, A_1 VARCHAR");
        sheet("town|2023|2024 / Oslo|5|6");
        assertThat(columns("FROM '@/a.xlsx'")).isEqualTo("town VARCHAR, 2023 BIGINT, 2024 BIGINT");
    }

    @Test
    void optionsChooseTheCells() throws IOException {
        sheet("a|b|c / 1|2|3 /  / 4|5|6 / 7|8|9");
        assertThat(rows("FROM read_xlsx('@/a.xlsx', range = 'B2:C4')")).isEqualTo("2|3 / 5|6");
        assertThat(rows("FROM read_xlsx('@/a.xlsx', range = 'C:C', header = false)"))
                .isEqualTo("c / 3 / NULL / 6 / 9");
        assertThat(rows("FROM read_xlsx('@/a.xlsx', stop_at_empty = true)")).isEqualTo("1|2|3");
        assertThat(rows("FROM read_xlsx('@/a.xlsx', sheet = 'notes')")).isEqualTo("hidden");
        assertFails("FROM read_xlsx('@/a.xlsx', sheet = 'x')").hasMessageContaining("Its sheets are 'Notes', 'Data'");
        assertFails("FROM read_xlsx('@/a.xlsx', range = 'C1:A2')")
                .hasMessageContaining("from top left to bottom right");
    }

    @Test
    void formulasGiveTheirStoredResults() throws IOException {
        sheet(
                "x|y / <c><f>1+1</f><v>2</v></c>|<c t='e'><f>1/0</f><v>#DIV/0!</v></c> / <c t=\"str\"><f>\"\"</f><v></v></c>|1");
        assertThat(rows("FROM '@/a.xlsx'")).isEqualTo("2|#DIV/0! / NULL|1");
        assertThat(typeAndFirst("SELECT y FROM read_xlsx('@/a.xlsx', ignore_errors = true)"))
                .isEqualTo("(BIGINT, NULL)");
        sheet("x / <c><f>1+1</f><v/></c>");
        assertFails("FROM '@/a.xlsx'").hasMessageContaining("the formula in A2 has no stored result");
    }

    @Test
    void aRowOfTotalsNeedsADecision() throws IOException {
        for (String last : List.of("Total|3", "|<c><f>SUM(B2:B3)</f><v>3</v></c>")) {
            sheet("item|qty / tea|1 / jam|2 / " + last);
            assertFails("FROM '@/a.xlsx'").hasMessageContaining("its last row, 4, looks like a row of totals");
            assertThat(rows("SELECT sum(qty) FROM read_xlsx('@/a.xlsx', totals_row = 'drop')"))
                    .isEqualTo("3");
        }
    }

    @Test
    void workbooksMeetByTheNamesOfTheirColumns() throws IOException {
        sheet("a|b / 1|x");
        workbook("b.xlsx", "", xml("c|A / y|2.5"), 0);
        assertThat(rows("SELECT a, b, c, parse_filename(filename) FROM read_xlsx('@/*.xlsx', filename = true)"))
                .isEqualTo("1.0|x|NULL|a.xlsx / 2.5|NULL|y|b.xlsx");
    }

    @Test
    void badFilesAreNamedWithTheCause() throws IOException {
        write("a.xlsx", "a,b\n");
        assertFails("FROM '@/a.xlsx'").hasMessageContaining("a.xlsx").hasMessageContaining("not an XLSX workbook");
        write("a.xlsx", HexFormat.of().parseHex("d0cf11e0a1b11ae1"));
        assertFails("FROM '@/a.xlsx'").hasMessageContaining("has a password");
        sheet("x / <c t='s'><v>9</v></c>");
        assertFails("FROM '@/a.xlsx'").hasMessageContaining("damaged");
        for (String rows :
                List.of("<row r=\"1048577\"><c><v>1</v></c></row>", "<row><c r=\"ZZZZZZ1\"><v>1</v></c></row>")) {
            workbook("a.xlsx", "", rows, 0);
            assertFails("FROM '@/a.xlsx'").hasMessageContaining("beyond the limits of a sheet");
        }
        workbook("a.xlsx", "", xml("x"), 257);
        assertFails("FROM '@/a.xlsx'").hasMessageContaining("zip bomb");
    }
}
