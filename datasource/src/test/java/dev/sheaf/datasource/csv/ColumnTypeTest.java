package dev.sheaf.datasource.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.logical.catalog.Table;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types, and the spellings of numbers and dates. */
class ColumnTypeTest extends CsvFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            1 -2 9223372036854775807                    │ BIGINT │ 1 / -2 / 9223372036854775807
            -9223372036854775808 0                      │ BIGINT │ -9223372036854775808 / 0
            1 9223372036854775808                       │ DECIMAL(38,0) │ 1 / 9223372036854775808
            0.5 12345678901234567.89                    │ DECIMAL(38,2) │ 0.50 / 12345678901234567.89
            0.30000000000000004 -.5 1e3                 │ DOUBLE │ 0.30000000000000004 / -0.5 / 1000.0
            1.5 NaN -inf                                │ DOUBLE │ 1.5 / nan / -inf
            Nan Inf                                     │ VARCHAR │ Nan / Inf
            12 007                                      │ VARCHAR │ 12 / 007
            +4917012 +3361234                           │ VARCHAR │ +4917012 / +3361234
            1 n/a                                       │ VARCHAR │ 1 / n/a
            1.5 2,5                                     │ VARCHAR │ 1.5 / 2,5
            1,234 2,5                                   │ DOUBLE │ 1.234 / 2.5
            1,234 2.5                                   │ DOUBLE │ 1234.0 / 2.5
            1.234 1.000.000                             │ BIGINT │ 1234 / 1000000
            1.234 7                                     │ DOUBLE │ 1.234 / 7.0
            true FALSE                                  │ BOOLEAN │ true / false
            2025-04-03 2025/4/13                        │ DATE │ 2025-04-03 / 2025-04-13
            03/04/2025 13/04/2025                       │ DATE │ 2025-04-03 / 2025-04-13
            3/4/2025 4/13/2025                          │ DATE │ 2025-03-04 / 2025-04-13
            03.04.2025 05.06.2025                       │ DATE │ 2025-04-03 / 2025-06-05
            03-APR-2025 April_3,_2025 3_Apr_2025        │ DATE │ 2025-04-03 / 2025-04-03 / 2025-04-03
            13/04/2025 04/13/2025                       │ VARCHAR │ 13/04/2025 / 04/13/2025
            2025-02-28 2025-02-30                       │ VARCHAR │ 2025-02-28 / 2025-02-30
            2025-04-03 4/13/2025_12:05_AM               │ TIMESTAMP │ 2025-04-03 00:00:00 / 2025-04-13 00:05:00
            2025-04-03T01:00:00.000000001               │ TIMESTAMP_NS │ 2025-04-03 01:00:00.000000001
            2025-04-03T01:00:00.5+05:30                 │ TIMESTAMPTZ │ 2025-04-02 19:30:00.5+00
            09:30 2:05:07_PM                            │ TIME │ 09:30:00 / 14:05:07
            1e3 9007199254740993                        │ VARCHAR │ 1e3 / 9007199254740993
            NaN 12345678901234567891                    │ VARCHAR │ NaN / 12345678901234567891
            0.5 9007199254740993                        │ DECIMAL(38,1) │ 0.5 / 9007199254740993.0
            99999999999999.99                           │ DECIMAL(38,2) │ 99999999999999.99
            1e-400                                      │ VARCHAR │ 1e-400
            1.000000000000000056e-01 1000000000000000.0 │ DOUBLE │ 0.1 / 1000000000000000.0
            1.234e5                                     │ DOUBLE │ 123400.0
            0.5 12345678901234567890123456789012345678  │ VARCHAR │ 0.5 / 12345678901234567890123456789012345678
            192.168.100.200 7                           │ VARCHAR │ 192.168.100.200 / 7
            1.100.200 1.100.300                         │ VARCHAR │ 1.100.200 / 1.100.300
            1.100.200.100 2.500                         │ BIGINT │ 1100200100 / 2500
            3,12 3,120                                  │ VARCHAR │ 3,12 / 3,120
            3,120 3,12                                  │ VARCHAR │ 3,120 / 3,12
            3,12 3,50                                   │ DOUBLE │ 3.12 / 3.5
            2025-04-03T01:00:00.0000001Z                │ TIMESTAMP_NS │ 2025-04-03 01:00:00.0000001
            2025-04-03T01:00:00.0000001+02              │ VARCHAR │ 2025-04-03T01:00:00.0000001+02
            9999-12-31T23:59:59.9999999                 │ VARCHAR │ 9999-12-31T23:59:59.9999999
            0001-01-01 2025-04-03T01:00:00.0000001      │ VARCHAR │ 0001-01-01 / 2025-04-03T01:00:00.0000001
            0001-01-01T00:00:00.0000000                 │ TIMESTAMP │ 0001-01-01 00:00:00
            09:30:00.0000001                            │ VARCHAR │ 09:30:00.0000001
            10/21/23 1/2/69 1/2/68_9:05                 │ TIMESTAMP │ 2023-10-21 00:00:00 / 1969-01-02 00:00:00 / 2068-01-02 09:05:00
            21/10/23 3/4/23                             │ DATE │ 2023-10-21 / 2023-04-03
            21/10/23 03/04/24                           │ DATE │ 2023-10-21 / 2024-04-03
            21-10-99                                    │ DATE │ 1999-10-21
            13.04.25 12-AUG-20                          │ DATE │ 2025-04-13 / 2020-08-12
            01.02.03 01.02.04                           │ VARCHAR │ 01.02.03 / 01.02.04
            1.2.10 13.2.11                              │ VARCHAR │ 1.2.10 / 13.2.11
            10.15.12                                    │ VARCHAR │ 10.15.12
            """)
    void aColumnGetsTheNarrowestTypeThatLosesNothing(String values, String type, String expected) {
        Table table = read("v|¶" + values.replace(" ", "|¶").replace('_', ' ') + "|", "header=true");
        assertThat(columns(table)).isEqualTo("v " + type);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a,b¶1,"2,5"¶2,"3,4"       │ │ a BIGINT, b VARCHAR │ 1|2,5 / 2|3,4
            a,b¶"2,500","1,234.5"     │ │ a BIGINT, b DOUBLE │ 2500|1234.5
            a,b¶"2,500",4.5           │ │ a VARCHAR, b DOUBLE │ 2,500|4.5
            a;b¶1.234;2,5             │ │ a BIGINT, b DOUBLE │ 1234|2.5
            a,b¶03/04/2025,13/04/2025 │ │ a DATE, b DATE │ 2025-04-03|2025-04-13
            a;b¶3,12;0.55             │ │ a VARCHAR, b DOUBLE │ 3,12|0.55
            a;b¶3,05;0.55             │ │ a DOUBLE, b DOUBLE │ 3.05|0.55
            a,b¶"1.234,5","2,5"       │ │ a DOUBLE, b DOUBLE │ 1234.5|2.5
            a;b¶192.168.100.200;2,5   │ │ a VARCHAR, b DOUBLE │ 192.168.100.200|2.5
            a;b¶192.168.100.200;1     │ decimal_separator=, │ a VARCHAR, b BIGINT │ 192.168.100.200|1
            a→b¶192.168.100.200→1.234 │ │ a VARCHAR, b DOUBLE │ 192.168.100.200|1.234
            a;b¶1.100.200;x           │ │ a BIGINT, b VARCHAR │ 1100200|x
            a,b¶03/04/25,4/13/2025    │ │ a DATE, b DATE │ 2025-03-04|2025-04-13
            a¶21/10/23                │ dateformat=%y/%m/%d │ a DATE │ 2021-10-23
            a¶20250403T10+0200                           │ timestampformat=%Y%m%dT%H%z │ a TIMESTAMPTZ │ 2025-04-03 08:00:00+00
            a¶21/10/23 9:05           │ dateformat=%d/%m/%y │ a TIMESTAMP │ 2023-10-21 09:05:00
            """)
    void otherColumnsAndOptionsSettleASpelling(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a¶9007199254740993§a¶0.5                   │ │ a DECIMAL(38,1) │ 9007199254740993.0 / 0.5
            a¶9007199254740993§a¶1e3                   │ │ a VARCHAR │ 9007199254740993 / 1e3
            a¶9999-12-31§a¶2025-04-03 01:00:00.0000001 │ │ a VARCHAR │ 9999-12-31 / 2025-04-03 01:00:00.0000001
            a¶2025-04-03§a¶2025-04-03 01:00:00.0000001 │ │ a TIMESTAMP_NS │ 2025-04-03 00:00:00 / 2025-04-03 01:00:00.0000001
            a;b¶2,5;x§a,b¶1.234,y                      │ │ a DOUBLE, b VARCHAR │ 2.5|x / 1.234|y
            a;b¶2,5;x§a;b¶1.234;y                      │ │ a DOUBLE, b VARCHAR │ 2.5|x / 1234.0|y
            """)
    void theTypeHoldsTheValuesOfAllFiles(String text, String options, String columns, String expected) {
        Table table = read(text, options);
        assertThat(columns(table)).isEqualTo(columns);
        assertThat(rows(table)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '│', quoteCharacter = '`', textBlock = """
            a¶01/01/2025¶03/04/2025 │ │ line 3: '03/04/2025' in the column "a" is ambiguous.*dateformat
            a;b¶x;1,234             │ │ line 2: '1,234' .* ambiguous.*decimal_separator
            a;b¶x;1.234             │ │ line 2: '1.234' .* ambiguous.*decimal_separator
            a¶21/10/23¶22/10/23     │ │ line 2: '21/10/23' .*which part is the year.*'%y/%m/%d'
            a¶05-03-31¶24-03-31     │ │ which part is the year.*'%y-%m-%d'
            a¶3/4/25                │ │ whether the day or the month comes first
            """)
    void aDoubtIsNamed(String text, String options, String message) {
        assertFails(text, options).containsPattern(message);
    }
}
