package dev.sheaf.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.sql.parser.SqlLexer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlScriptTest {
    private static SheafException failure(String sql) {
        return catchThrowableOfType(SheafException.class, () -> SqlScript.parse(sql));
    }

    @Test
    void splitsOnlyAtSemicolonsBetweenStatements() {
        List<SqlStatement> statements = SqlScript.parse("""
                ; SELECT ';' AS ";" -- not here;
                ;; /* nor /* here; */ nor here; */ set threads = 2; EXPLAIN FROM t; (VALUES ('😀', $$;$$))""");

        assertThat(statements)
                .extracting(SqlStatement::text)
                .containsExactly("SELECT ';' AS \";\"", "set threads = 2", "EXPLAIN FROM t", "(VALUES ('😀', $$;$$))");
        assertThat(statements).extracting(SqlStatement::isQuery).containsExactly(true, false, false, true);
    }

    @Test
    void commentsAloneAreNoStatement() {
        assertThat(SqlScript.parse("\uFEFF -- nothing\n/**/")).isEmpty();
    }

    @Test
    void syntaxErrorPointsAtTheOffender() {
        assertThat(failure("SELECT 1;\nSELECT id\n\tFROM emp WHERE id > > 1\nORDER BY 1"))
                .hasMessage("""
                        Syntax error at line 3, column 22: unexpected ">", expected an expression
                         FROM emp WHERE id > > 1
                                             ^""");
    }

    @Test
    void longLineIsCutAroundTheCaret() {
        List<String> lines = failure("SELECT " + "a, ".repeat(500) + ") " + "b ".repeat(500))
                .getMessage()
                .lines()
                .toList();

        assertThat(lines.get(1)).startsWith("...").hasSizeLessThan(130);
        assertThat(lines.get(1).charAt(lines.get(2).indexOf('^'))).isEqualTo(')');
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT id FROM emp WHERE (id > 1 | column 33: unexpected end of input, expected ")"
            SELECT id FROM emp WHERE         | column 25: unexpected end of input, expected an expression
            SELECT id FROM emp ORDER id      | column 26: unexpected "id", expected "BY"
            CREATE TABLE t (order INT)       | "order" (as a name, a reserved word needs double quotes)
            SELEC 1                          | column 1: unexpected "SELEC"
            SELECT 'abc                      | column 8: the string is not closed
            SELECT "abc                      | column 8: the quoted name is empty or not closed
            SELECT 1 /* a /* b */            | comment is not closed
            SELECT 0x1G                      | unexpected "0x1G"
            SELECT 1 < 2 < 3                 | column 14: unexpected "<"
            SELECT 1 \\ 2                    | unexpected "\\"
            SELECT 1 FROM a JOIN b           | unexpected end of input
            SELECT 1 SELECT 2                | column 10: unexpected "SELECT"
            """)
    void namesTheSyntaxError(String sql, String cause) {
        SheafException failure = failure(sql);

        assertThat(failure.kind()).isEqualTo(ErrorKind.SYNTAX);
        assertThat(failure.getMessage().lines().findFirst().orElseThrow())
                .startsWith("Syntax error at line 1, column ")
                .contains(cause);
    }

    @Test
    void keywordsWorkAsNamesUnlessReserved() {
        assertThat(SqlScript.parse("""
                        SELECT value, year, name, date, text, time, interval, position, offset, values, first, rows,
                            t.order, 1 AS from, count(*) filter, 2 day, 3 at, été
                        FROM range zone, t AS window""")).hasSize(1);
    }

    @Test
    void everyKeywordIsInANameRule() {
        for (int type = 1; type < SqlLexer.TIME_UNIT; type++) {
            String keyword = SqlLexer.VOCABULARY.getSymbolicName(type);
            assertThat(SqlScript.parse("SELECT 1 AS " + keyword)).as(keyword).hasSize(1);
        }
    }
}
