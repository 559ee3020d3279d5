package dev.sheaf.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.PlanNode;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long statements bind flat, and deep ones bind or are refused. Exponential work would meet the timeout. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LargeStatementsTest {
    private final FakeCatalog catalog = new FakeCatalog();

    private static String join(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private static String nest(int depth, String before, String core, String after) {
        return before.repeat(depth) + core + after.repeat(depth);
    }

    private void assertRefused(String sql, String cause) {
        assertThatThrownBy(() -> catalog.bind(sql))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        SheafException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(ErrorKind.RESOURCE));
    }

    @Test
    void longOrIsOneCall() {
        var or = (Expr.Call) catalog.expression(join(20_000, " OR ", i -> "(id = " + i + " AND remote)"));

        assertThat(or.arguments()).hasSize(20_000);
    }

    @Test
    void longInListIsOneSet() {
        var in = (Expr.Call) catalog.expression("salary IN (" + join(50_000, ", ", Integer::toString) + ")");

        assertThat(((Operation.In) in.operation()).values()).hasSize(50_000);
    }

    @Test
    void longUnionIsOneNode() {
        var union = (PlanNode.Union) catalog.root(join(5_000, " UNION ALL ", i -> "SELECT (SELECT " + i + ")"))
                .node();

        assertThat(union.inputs()).hasSize(5_000);
    }

    @Test
    void eachCteIsBoundOnce() {
        String chain = join(60, ", ", i -> "c" + (i + 1) + " AS (FROM c" + i + " UNION ALL FROM c" + i + ")");

        assertThat(catalog.plan("WITH c0 AS (SELECT 1), " + chain + " FROM c60").subtrees())
                .hasSize(61);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | (                    | id | )
            200 | (1 +                 | id | )
            200 | (                    | id | + 1)
            200 | coalesce(            | id | , 1)
            200 | 'CASE WHEN remote THEN ' | id | ' END'
             80 | '(SELECT '           | id | )
             90 | '(SELECT * FROM '    | (SELECT 1) | )
             90 | (                    | (SELECT 1) | )
            490 | ''                   | id | + 1
            490 | '- '                 | id | ''
            """)
    void deepNestingBindsUpToTheLimit(int depth, String before, String core, String after) {
        assertThat(catalog.expression(nest(depth, before, core, after)).type()).isEqualTo(DataType.INTEGER);
        assertRefused("SELECT " + nest(50_000, before, core, after) + " FROM emp", "nested too deeply");
    }

    @Test
    void longChainsThatMakeDeepPlansAreRefused() {
        assertRefused("FROM " + join(1_000, ", ", i -> "emp e" + i), "nested too deeply");
        assertRefused(join(1_000, " EXCEPT ", i -> "SELECT " + i), "nested too deeply");
        assertRefused("SELECT " + join(1_000, ", ", i -> "(SELECT " + i + ")"), "nested too deeply");
        assertRefused(
                nest(190, "SELECT id FROM emp, emp, (", "FROM emp", ") WHERE true GROUP BY id ORDER BY id LIMIT 1"),
                "nested too deeply");
        assertRefused("SELECT " + "NOT ".repeat(10_000) + "true", "nested too deeply");
        assertRefused(
                "WITH c0 AS (SELECT 1), " + join(1_000, ", ", i -> "c" + (i + 1) + " AS (FROM c" + i + ")")
                        + " FROM c0",
                "nested too deeply");
    }

    @Test
    void exponentialExpansionIsRefused() {
        assertRefused("SELECT " + nest(60, "nullif(", "id", ", 1)") + " FROM emp", "too large");
        assertRefused("SELECT 1 AS a0, " + join(60, ", ", i -> "a" + i + " + a" + i + " AS a" + (i + 1)), "too large");
    }
}
