package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.extension.Aggregator;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;

class UserFunctionTest extends SessionFixture {
    private record Sums(long total, long weight) implements Serializable {}

    private static final class WeightedMean implements Aggregator<List<Object>, Sums, Double> {
        @Override
        public Sums empty() {
            return new Sums(0, 0);
        }

        @Override
        public Sums add(Sums state, List<Object> row) {
            return merge(state, new Sums((Long) row.get(0) * (Long) row.get(1), (Long) row.get(1)));
        }

        @Override
        public Sums merge(Sums left, Sums right) {
            return new Sums(left.total() + right.total(), left.weight() + right.weight());
        }

        @Override
        public Double finish(Sums state) {
            if (state.weight() == 0) {
                throw new ArithmeticException("no weight");
            }
            return (double) state.total() / state.weight();
        }
    }

    /** A mutable state with its own encoding. */
    private static final class DistinctCount implements Aggregator<Integer, BitSet, Integer> {
        @Override
        public BitSet empty() {
            return new BitSet();
        }

        @Override
        public BitSet add(BitSet state, Integer value) {
            state.set(value);
            return state;
        }

        @Override
        public BitSet merge(BitSet left, BitSet right) {
            right.or(left);
            return right;
        }

        @Override
        public Integer finish(BitSet state) {
            return state.cardinality();
        }

        @Override
        public byte[] encode(BitSet state) {
            return state.toByteArray();
        }

        @Override
        public BitSet decode(byte[] bytes) {
            return BitSet.valueOf(bytes);
        }
    }

    private List<String> query(String sql) {
        return texts(session.sql(sql).execute());
    }

    @Test
    void argumentsAreCoercedAndNullsPassBy() {
        session.register(
                "Stutter",
                UserFunction.scalar(String.class, long.class, String.class, (text, n) -> text.repeat(n.intValue())));
        session.register(
                "or_none",
                UserFunction.scalar(String.class, String.class, String::valueOf).acceptingNulls());
        assertThat(query("SELECT stutter(s, n), or_none(s) FROM (VALUES ('é', 2), (NULL, 1)) AS v(s, n)"))
                .containsExactly("(éé, é)", "(NULL, null)");
        assertFails(ErrorKind.INVALID, "stutter does not take", () -> query("SELECT stutter('a', 1.5)"));
        try (Session other = Sheaf.open()) {
            assertFails(ErrorKind.NAME, "Unknown function", () -> other.sql("SELECT stutter('a', 1)"));
        }
    }

    @Test
    void theFirstOverloadThatFitsIsTakenUntilTheNameIsReplaced() {
        session.register(
                "kind",
                UserFunction.scalar(Long.class, String.class, _ -> "whole"),
                UserFunction.scalar(Object.class, String.class, _ -> "other"));
        assertThat(query("SELECT kind(1), kind(1.5), kind([1])")).containsExactly("(whole, other, other)");
        session.register("kind", UserFunction.scalar(Object.class, Integer.class, _ -> 0));
        assertThat(query("SELECT kind(1)")).containsExactly("(0)");
    }

    @Test
    void openResultTypesAreDeclaredAndChecked() {
        UserFunction half =
                UserFunction.scalar(BigDecimal.class, BigDecimal.class, value -> value.divide(BigDecimal.TWO));
        assertFails(ErrorKind.INVALID, "needs returning", () -> session.register("half", half));
        session.register("half", half.returning("DECIMAL(3,2)"));
        assertThat(query("SELECT half(0.25), half(3), half(NULL)")).containsExactly("(0.13, 1.50, NULL)");
        assertFails(ErrorKind.DATA, "half failed: The value 50 is out of range", () -> query("SELECT half(100)"));
        UserFunction words = UserFunction.scalar(String.class, List.class, text -> List.of(text.split(" ", -1)));
        session.register("words", words.returning("VARCHAR[]"));
        assertThat(query("SELECT words('a b')[2]")).containsExactly("(b)");
        session.register("words", words.returning("INTEGER[]"));
        assertFails(ErrorKind.DATA, "String is not a value of type INTEGER", () -> query("SELECT words('a')"));
    }

    @Test
    void aFunctionIsCalledForEachRowUnlessItIsPure() {
        var calls = new AtomicInteger();
        UserFunction counted = UserFunction.scalar(String.class, Integer.class, _ -> calls.incrementAndGet());
        session.execute("CREATE TABLE t AS SELECT CASE WHEN i < 9 THEN 'a' ELSE 'b' END AS s FROM range(5000) AS r(i)");
        session.register("counted", counted);
        assertThat(query("SELECT count(DISTINCT counted('a')), count(DISTINCT counted(s)) FROM t"))
                .containsExactly("(5000, 5000)");
        session.register("counted", counted.pure());
        assertThat(query("SELECT count(DISTINCT counted('a')) FROM t")).containsExactly("(1)");
    }

    @Test
    void anExceptionFailsOnlyItsQueryAndNoGuardedRowRaisesOne() {
        session.register(
                "inverse",
                UserFunction.scalar(Long.class, Long.class, i -> 6 / i).pure());
        session.execute("CREATE TABLE t AS FROM range(4) AS r(i)");
        try (Results results = session.execute("SELECT inverse(i) FROM t; SELECT sum(inverse(i)) FROM t WHERE i > 0")) {
            assertFails(
                    ErrorKind.EXTENSION,
                    "The function inverse failed: java.lang.ArithmeticException",
                    results.get(0)::toList);
            assertThat(texts(results.get(1))).containsExactly("(11)");
        }
        assertThat(query("SELECT CASE WHEN i < 0 THEN inverse(0) END FROM t LIMIT 1"))
                .containsExactly("(NULL)");
    }

    @Test
    void aBatchFunctionMustGiveUtf8() {
        session.register(
                "latin",
                UserFunction.batch(
                        List.of("BIGINT"),
                        "VARCHAR",
                        (_, result) ->
                                ((VarCharVector) result).setSafe(0, "café".getBytes(StandardCharsets.ISO_8859_1))));
        assertFails(ErrorKind.DATA, "not valid UTF-8", () -> query("SELECT latin(i) FROM range(3) AS r(i)"));
    }

    @Test
    void aBatchFunctionGetsOnlyLiveRows() {
        session.register("tag", UserFunction.batch(List.of("VARCHAR", "BIGINT"), "VARCHAR", (arguments, result) -> {
            var texts = (VarCharVector) arguments.getVector(0);
            var numbers = (BigIntVector) arguments.getVector(1);
            for (int row = 0; row < arguments.getRowCount(); row++) {
                assertThat(numbers.get(row) % 3).isZero();
                if (numbers.get(row) % 2 == 0) {
                    String tag = texts.getObject(row).toString() + numbers.get(row);
                    ((VarCharVector) result).setSafe(row, tag.getBytes(StandardCharsets.UTF_8));
                }
            }
        }));
        assertThat(query("SELECT tag('n', nullif(i, 6)) FROM range(9000) AS r(i) WHERE i % 3 = 0"))
                .isEqualTo(
                        query(
                                "SELECT CASE WHEN i % 2 = 0 THEN 'n' || nullif(i, 6)::VARCHAR END FROM range(9000) AS r(i) WHERE i % 3 = 0"));
        assertFails(ErrorKind.EXTENSION, "The function tag failed", () -> query("SELECT tag('n', 1)"));
    }

    @Test
    void aggregatesAgreeWithSqlAcrossWorkersRollUpsAndWindows() {
        session.register(
                "weighted", UserFunction.aggregate(List.of(Long.class, Long.class), Double.class, new WeightedMean()));
        session.register("kinds", UserFunction.aggregate(Integer.class, Integer.class, new DistinctCount()));
        session.execute("""
                SET threads = 4; SET sharing = always;
                CREATE TABLE t AS SELECT i, i % 7 AS a, i % 5 AS b, nullif(i % 1000, 3)::INTEGER AS v FROM range(150000) AS r(i)""");
        String script =
                "SELECT %1$s FROM t; SELECT a, %1$s FROM t GROUP BY a ORDER BY a; SELECT a, b, %1$s FROM t GROUP BY a, b ORDER BY a, b";
        assertThat(batch(script.formatted("weighted(v, b + 1), kinds(v)")))
                .isEqualTo(batch(script.formatted(
                        "sum(v * (b + 1))::DOUBLE / sum(b + 1) FILTER (v IS NOT NULL), count(DISTINCT v)")));
        assertThat(query("SELECT kinds(v) OVER (ORDER BY i ROWS 2 PRECEDING) FROM t WHERE i < 5 ORDER BY i"))
                .containsExactly("(1)", "(2)", "(3)", "(2)", "(2)");
        assertThat(query("SELECT weighted(DISTINCT a, 1), weighted(a, 1) FILTER (a = 2) FROM t WHERE i < 9"))
                .containsExactly("(3.0, 2.0)");
        assertThat(query("SELECT kinds(v) FROM t WHERE i = 3")).containsExactly("(NULL)");
        assertFails(ErrorKind.EXTENSION, "The aggregate weighted failed", () -> query("SELECT weighted(1, 0)"));
    }

    private List<List<String>> batch(String script) {
        var results = new ArrayList<List<String>>();
        session.stream(script, result -> results.add(texts(result)));
        return results;
    }

    @Test
    void builtInNamesCannotBeTaken() {
        UserFunction same = UserFunction.scalar(Long.class, Long.class, value -> value);
        for (String name : List.of("abs", "SUM", "coalesce", "now", "rank", "select", "trim", "range")) {
            assertFails(ErrorKind.NAME, "built-in", () -> session.register(name, same));
        }
        assertFails(ErrorKind.NAME, "letters, digits", () -> session.register("a b", same));
    }
}
