package dev.sheaf.xlsx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.files.FilesFixture;
import org.junit.jupiter.api.Test;

class XlsxWritingTest extends FilesFixture {
    @Test
    void everyValueComesBack() {
        run("""
                CREATE TABLE t (s VARCHAR, n BIGINT, d DECIMAL(30, 2), x DOUBLE, b BOOLEAN, day DATE, at TIMESTAMP, z TIMESTAMPTZ, time TIME, l INTEGER[]);
                INSERT INTO t VALUES
                  ('00123', 1, 1.10, 0.1e0 + 0.2e0, true, '2024-02-29', '2024-02-29 12:00:00.001', '2024-11-03 05:30Z', '00:00', [1]),
                  ('=1+1', 9007199254740993, 1234567890123456.78, 'nan', false, '1899-12-31', '9999-12-31 23:59:59.999999', '2024-11-03 06:30Z', '23:59:59.000001', []),
                  (' a' || chr(7) || chr(13) || '_x0041_ ', -9223372036854775808, -0.01, 1e300, NULL, '1900-03-01', '1970-01-01 00:00:00.000001', NULL, NULL, NULL),
                  ('', NULL, NULL, 5e-324, NULL, NULL, NULL, NULL, NULL, NULL);
                SET TimeZone = 'America/New_York';
                COPY t TO '@/t.xlsx' (SHEET 'Ünï');
                CREATE TABLE u AS FROM t LIMIT 0;
                COPY u FROM '@/t.xlsx' (SHEET 'Ünï')""");
        assertThat(rows("FROM u")).isEqualTo(rows("FROM t"));
    }

    @Test
    void ordinaryValuesAreCellsOfTheirTypes() {
        run(
                "COPY (SELECT i, i / 4.0 AS x, DATE '2024-01-01' + i AS day, 'n' || i AS s FROM range(5000) AS r(i)) TO '@/t.xlsx'");
        assertThat(columns("FROM '@/t.xlsx'")).isEqualTo("i BIGINT, x DOUBLE, day DATE, s VARCHAR");
        assertThat(rows("SELECT count(*), sum(i), max(day), count(DISTINCT s) FROM '@/t.xlsx' WHERE x >= 0"))
                .isEqualTo("5000|12497500|2037-09-08|5000");
    }

    @Test
    void whatASheetCannotHoldLeavesTheOldFile() {
        run("COPY (SELECT 1 AS a) TO '@/t.xlsx'");
        assertFails("COPY (SELECT repeat('x', 32768) AS a) TO '@/t.xlsx'")
                .hasMessageContaining("at most 32767 characters");
        assertFails("COPY (SELECT NULL AS a FROM range(1048576)) TO '@/t.xlsx'")
                .hasMessageContaining("at most 1048576 rows");
        assertFails("COPY (SELECT 2 AS a) TO '@/t.xlsx' (SHEET 'a/b')").hasMessageContaining("1 to 31 characters");
        assertThat(rows("FROM '@/t.xlsx'")).isEqualTo("1");
        assertThat(folder.toFile().list()).containsExactly("t.xlsx");
    }
}
