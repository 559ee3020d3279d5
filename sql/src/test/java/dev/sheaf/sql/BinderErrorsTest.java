package dev.sheaf.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderErrorsTest {
    private final FakeCatalog catalog = new FakeCatalog();

    private void assertFails(String sql, ErrorKind kind, String cause) {
        assertThatThrownBy(() -> catalog.bind(sql)).as(sql).isInstanceOfSatisfying(SheafException.class, failure -> {
            assertThat(failure.getMessage().lines().findFirst().orElseThrow()).contains(cause);
            assertThat(failure.kind()).as(sql).isEqualTo(kind);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT salry FROM emp                                 | Unknown column "salry". Did you mean "salary"?
            SELECT e.nmae FROM emp e                              | "nmae" in table "e". Did you mean "name"?
            SELECT emp.id FROM emp e                              | Unknown table or alias "emp"
            SELECT (SELECT e.salary FROM dept e) FROM emp e       | Unknown column "salary" in table "e"
            SELECT * FROM emps                                    | Unknown table "emps". Did you mean "emp"?
            WITH paid AS (SELECT 1) SELECT * FROM payd            | Did you mean "paid"?
            WITH a AS (FROM later), later AS (SELECT 1) FROM a    | Unknown table "later"
            WITH a AS (SELECT 1), A AS (SELECT 2) FROM a          | "A" is defined twice
            SELECT * FROM ecko(1)                                 | table function "ecko". Did you mean "echo"?
            SELECT CAST(1 AS INTEGR)                              | Unknown type "integr". Did you mean "integer"?
            SELECT name FROM emp, dept                            | is ambiguous: it could be emp.name or dept.name
            SELECT 1 FROM emp, dept JOIN LATERAL (SELECT id) ON true | "id" is ambiguous
            SELECT emp.id FROM emp, emp                           | table name "emp" is ambiguous
            SELECT x FROM 'f.parquet'                             | "x" is ambiguous
            SELECT id AS n, name AS n FROM emp ORDER BY n         | "n" in ORDER BY is ambiguous
            SELECT b, 1 AS b                                      | Unknown column "b"
            SELECT city FROM emp SEMI JOIN dept USING (id)        | Unknown column "city"
            FROM emp JOIN dept USING (city)                       | "city" on the left side of USING
            FROM emp JOIN dept USING (id, ID)                     | named twice in USING
            SELECT * EXCLUDE (cty) FROM dept                      | in EXCLUDE. Did you mean "city"?
            SELECT rank() OVER w FROM emp                         | Unknown window "w"
            SELECT rank() OVER w FROM emp WINDOW w AS (w)         | Unknown window "w"
            CREATE TABLE t (a INT, A INT)                         | Duplicate column name "A"
            CREATE VIEW v AS SELECT id, id FROM emp               | Duplicate column name "id"
            CREATE VIEW v AS SELECT nope FROM emp                 | Unknown column "nope"
            INSERT INTO dept (id, id) VALUES (1, 2)               | named twice
            INSERT INTO dept (cty) VALUES ('x')                   | Did you mean "city"?
            """)
    void names(String sql, String cause) {
        assertFails(sql, ErrorKind.NAME, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FROM emp WHERE sum(salary) > 1                        | aggregate sum is not allowed in WHERE
            SELECT sum(id) AS s FROM emp WHERE s > 1              | aggregate sum is not allowed in WHERE
            FROM emp JOIN dept ON count(*) = 1                    | not allowed in a join condition
            FROM emp e WHERE (SELECT max(e.id)) = 1               | aggregate max is not allowed in WHERE
            SELECT max(count(*)) FROM emp                         | Aggregates cannot be nested
            SELECT (SELECT max(min(e.id))) FROM emp e             | Aggregates cannot be nested
            SELECT count(*) FROM emp GROUP BY 1                   | Cannot group by "count(*)"
            SELECT name, count(*) FROM emp                        | "name" must appear in GROUP BY
            SELECT id FROM emp GROUP BY id + 1                    | "id" must appear in GROUP BY
            SELECT id FROM emp GROUP BY id ORDER BY hired         | "hired" must appear in GROUP BY
            SELECT id + count(*) FROM emp GROUP BY ALL            | "id" must appear in GROUP BY
            SELECT id FROM emp HAVING true                        | "id" must appear in GROUP BY
            SELECT id, (SELECT max(e.id)) FROM emp e              | "id" must appear in GROUP BY
            SELECT (SELECT (SELECT e.name)) FROM emp e GROUP BY id | "name" must appear in GROUP BY
            SELECT (WITH c AS (SELECT e.name) FROM c) FROM emp e GROUP BY id | "name" must appear in GROUP BY
            SELECT rank() OVER (ORDER BY name) FROM emp GROUP BY id | "name" must appear in GROUP BY
            FROM emp WHERE rank() OVER () = 1                     | not allowed in WHERE; use QUALIFY
            SELECT rank() OVER () AS r FROM emp HAVING r = 1      | not allowed in HAVING
            SELECT sum(rank() OVER ()) FROM emp                   | window function rank is not allowed
            SELECT rank() FROM emp                                | needs an OVER clause
            FROM emp QUALIFY id = 1                               | QUALIFY needs a window function
            SELECT DISTINCT id FROM emp ORDER BY name             | must appear in the select list
            SELECT id FROM emp ORDER BY 2                         | ORDER BY position 2 is out of range
            FROM emp WHERE id                                     | WHERE must be of type BOOLEAN, not INTEGER
            FROM emp WHERE id = name                              | comparison =: INTEGER and VARCHAR
            SELECT CASE WHEN remote THEN id ELSE hired END FROM emp | results of CASE: INTEGER and DATE
            SELECT id FROM emp UNION SELECT city FROM dept        | column 1 of UNION: INTEGER and VARCHAR
            SELECT 1 EXCEPT SELECT 1, 2                           | same number of columns throughout, not 1 and 2
            VALUES (1, 2), (3)                                    | same number of columns throughout, not 2 and 1
            SELECT (SELECT 1, 2)                                  | must return one column, not 2
            SELECT (1, 2) IN (SELECT 1)                           | must return 2 columns, not 1
            SELECT (1, 2) = (1, 2, 3)                             | a row of 2 values with one of 3
            SELECT CAST(hired AS BOOLEAN) FROM emp                | Cannot cast DATE to BOOLEAN
            SELECT abs(DISTINCT id) FROM emp                      | abs is not an aggregate function
            SELECT sum(*) FROM emp                                | Only count takes *
            SELECT *                                              | needs a FROM clause
            FROM dept AS d(a, b, c, e)                            | "d" is given 4 column names, but has only 3
            FROM emp e RIGHT JOIN LATERAL (SELECT e.id) ON true   | cannot reach across a RIGHT JOIN
            FROM emp LIMIT -1                                     | LIMIT must not be negative
            SELECT INTERVAL '1 day' HOUR                          | does not have the form of HOUR
            INSERT INTO dept VALUES (1, 'a')                      | needs values for 3 columns, but has 2
            INSERT INTO emp (hired) VALUES (true)                 | BOOLEAN into the DATE column "hired"
            """)
    void meaningless(String sql, String cause) {
        assertFails(sql, ErrorKind.INVALID, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1.5 // 2                                       | The operator // on anything but integers
            FROM emp ORDER BY name COLLATE de                     | The collation "de"
            FROM emp LIMIT (SELECT 1)                             | a LIMIT with a subquery
            FROM emp e, LATERAL echo(e.id)                        | not constant in the arguments of a table function
            SELECT echo(1)                                        | table function echo outside FROM
            SELECT (SELECT random()) AS r FROM emp WHERE r < 0.5  | alias of a volatile expression
            SELECT random() AS r FROM emp WHERE r < 0.5           | alias of a volatile expression
            SELECT CAST(1 AS BIT)                                 | The type BIT
            CREATE TABLE t (a INT REFERENCES emp)                 | FOREIGN KEY
            EXPLAIN CREATE TABLE t AS FROM dept                    | EXPLAIN of anything but a query
            """)
    void unsupported(String sql, String cause) {
        assertFails(sql, ErrorKind.UNSUPPORTED, cause);
    }

    @Test
    void constantTextFailsBeforeAnyRow() {
        assertFails("FROM emp WHERE false AND hired = '2023-02-29'", ErrorKind.DATA, "2023-02-29");
    }

    @Test
    void viewCannotCloseACycle() {
        catalog.define("CREATE VIEW a AS SELECT 1 AS n");
        catalog.define("CREATE VIEW b AS FROM a");

        assertFails("CREATE OR REPLACE VIEW a AS FROM b", ErrorKind.INVALID, "cyclic: a reads b reads a");
    }
}
