package dev.sheaf.datasource.prune;

import static dev.sheaf.datasource.prune.Fixtures.A;
import static dev.sheaf.datasource.prune.Fixtures.B;
import static dev.sheaf.datasource.prune.Fixtures.between;
import static dev.sheaf.datasource.prune.Fixtures.call;
import static dev.sheaf.datasource.prune.Fixtures.cast;
import static dev.sheaf.datasource.prune.Fixtures.compare;
import static dev.sheaf.datasource.prune.Fixtures.condition;
import static dev.sheaf.datasource.prune.Fixtures.constant;
import static dev.sheaf.datasource.prune.Fixtures.integer;
import static dev.sheaf.datasource.prune.Fixtures.not;
import static dev.sheaf.datasource.prune.Fixtures.orNull;
import static dev.sheaf.datasource.prune.Verdict.EVERY_ROW;
import static dev.sheaf.datasource.prune.Verdict.NO_ROW;
import static dev.sheaf.datasource.prune.Verdict.SOME_ROWS;
import static dev.sheaf.exec.expr.Comparison.DISTINCT;
import static dev.sheaf.exec.expr.Comparison.EQUAL;
import static dev.sheaf.exec.expr.Comparison.GREATER;
import static dev.sheaf.exec.expr.Comparison.LESS;
import static dev.sheaf.exec.expr.Comparison.NOT_EQUAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.prune.Fixtures.ListedZones;
import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Scalar NULL = Scalar.nullOf(DataType.INTEGER);
    private static final BoundExpr X = new BoundExpr.Input(0, "x", DataType.DOUBLE);
    private static final BoundExpr S = new BoundExpr.Input(0, "s", DataType.VARCHAR);

    private static Verdict[] verdicts(BoundExpr filter, Bounds... zones) {
        return Verdict.of(filter, ListedZones.ofOneField(zones));
    }

    private static Scalar real(double value) {
        return Scalar.ofDouble(DataType.DOUBLE, value);
    }

    private static Bounds text(String min, String max) {
        return new Bounds(false, List.of(new Range(Scalar.ofText(min), Scalar.ofText(max))));
    }

    @Test
    void comparisonHasThreeVerdicts() {
        assertThat(verdicts(compare(A, LESS, integer(5)), between(5, 9), between(4, 5), between(1, 4)))
                .containsExactly(NO_ROW, SOME_ROWS, EVERY_ROW);
    }

    @Test
    void missingStatisticIsUnknown() {
        var onlyMin = new Bounds(false, List.of(new Range(integer(3), null)));
        assertThat(verdicts(compare(A, GREATER, integer(100)), Bounds.UNKNOWN, onlyMin))
                .containsOnly(SOME_ROWS);
        assertThat(verdicts(compare(A, LESS, integer(3)), Bounds.UNKNOWN, onlyMin))
                .containsExactly(SOME_ROWS, NO_ROW);
        assertThat(verdicts(condition(new Operation.IsNull(), A), Bounds.UNKNOWN, onlyMin, Bounds.ONLY_NULL))
                .containsExactly(SOME_ROWS, NO_ROW, EVERY_ROW);
    }

    @Test
    void nullPassesNeitherAComparisonNorItsNegation() {
        Bounds[] zones = {orNull(between(1, 4)), Bounds.ONLY_NULL};
        assertThat(verdicts(compare(A, LESS, integer(5)), zones)).containsExactly(SOME_ROWS, NO_ROW);
        assertThat(verdicts(not(compare(A, GREATER, integer(5))), zones)).containsExactly(SOME_ROWS, NO_ROW);
        assertThat(verdicts(compare(A, DISTINCT, integer(5)), zones)).containsOnly(EVERY_ROW);
    }

    @Test
    void inListLooksForAMemberWithinTheBounds() {
        BoundExpr in = condition(new Operation.In(List.of(integer(9), integer(1))), A);
        assertThat(verdicts(in, between(2, 8), between(2, 9), between(9, 9)))
                .containsExactly(NO_ROW, SOME_ROWS, EVERY_ROW);
        assertThat(verdicts(not(condition(new Operation.In(List.of(integer(1), NULL)), A)), between(2, 8)))
                .containsExactly(NO_ROW);
    }

    @Test
    void columnsCompareWithEachOther() {
        BoundExpr less = condition(new Operation.Compare(LESS), A, B);
        assertThat(Verdict.of(less, ListedZones.ofOneZone(between(1, 3), between(4, 9))))
                .containsExactly(EVERY_ROW);
        assertThat(Verdict.of(less, ListedZones.ofOneZone(between(4, 9), between(1, 4))))
                .containsExactly(NO_ROW);
    }

    @Test
    void uncountedNanDefeatsGreaterAndNotEqualAndEveryProof() {
        var flat = new Bounds(false, List.of(Range.of(real(2.5)), Range.nan(DataType.DOUBLE)));
        assertThat(verdicts(compare(X, GREATER, real(9)), flat)).containsExactly(SOME_ROWS);
        assertThat(verdicts(compare(X, NOT_EQUAL, real(2.5)), flat)).containsExactly(SOME_ROWS);
        assertThat(verdicts(compare(X, LESS, real(9)), flat)).containsExactly(SOME_ROWS);
        assertThat(verdicts(compare(X, EQUAL, real(Double.NaN)), flat)).containsExactly(SOME_ROWS);
        assertThat(verdicts(compare(X, EQUAL, real(9)), flat)).containsExactly(NO_ROW);
        assertThat(verdicts(compare(X, LESS, real(2)), flat)).containsExactly(NO_ROW);
    }

    @Test
    void zerosAreEqual() {
        assertThat(verdicts(compare(X, EQUAL, real(0.0)), Bounds.of(real(-0.0))))
                .containsExactly(EVERY_ROW);
    }

    @Test
    void functionsCarryBoundsOnlyIfTheyKeepOrReverseOrder() {
        assertThat(verdicts(compare(call("-", A), GREATER, integer(-3)), between(3, 9), between(1, 2)))
                .containsExactly(NO_ROW, EVERY_ROW);
        assertThat(verdicts(compare(call("%", A, constant(integer(10))), EQUAL, integer(0)), between(9, 11)))
                .containsExactly(SOME_ROWS);
        assertThat(verdicts(compare(cast(A, DataType.VARCHAR), EQUAL, Scalar.ofText("99")), between(1, 100)))
                .containsExactly(SOME_ROWS);
    }

    @Test
    void boundThatFailsToComputeIsUnknownInItsZoneAlone() {
        BoundExpr filter = compare(call("+", A, constant(integer(1))), LESS, integer(0));
        assertThat(verdicts(filter, between(1, 2), between(5, Integer.MAX_VALUE), between(-9, -5)))
                .containsExactly(NO_ROW, SOME_ROWS, EVERY_ROW);
    }

    @Test
    void onlyTheLiteralStartOfAPatternGivesARange() {
        Bounds[] zones = {text("aa", "aaz"), text("a", "ab"), text("ab", "abz"), text("ac", "b")};
        assertThat(verdicts(like("ab%"), zones)).containsExactly(NO_ROW, SOME_ROWS, EVERY_ROW, NO_ROW);
        assertThat(verdicts(like("ab_%"), zones)).containsExactly(NO_ROW, SOME_ROWS, SOME_ROWS, NO_ROW);
        assertThat(verdicts(not(like("ab%z")), zones)).containsExactly(EVERY_ROW, SOME_ROWS, SOME_ROWS, EVERY_ROW);
        assertThat(verdicts(like("%b"), zones)).containsOnly(SOME_ROWS);
        BoundExpr escaped = call("like", S, constant(Scalar.ofText("aab%")), constant(Scalar.ofText("b")));
        assertThat(verdicts(escaped, text("aa%", "aa%"))).containsExactly(SOME_ROWS);
    }

    private static BoundExpr like(String pattern) {
        return call("like", S, constant(Scalar.ofText(pattern)));
    }

    @Test
    void lookupsSettleEqualityButNotThroughACastThatRounds() {
        Scalar wide = Scalar.ofLong(DataType.BIGINT, 5);
        Scalar rounded = Scalar.ofDouble(DataType.REAL, 5);
        var zones = new ListedZones(List.of(List.of(between(1, 9))), Set.of(integer(5), wide, rounded));
        assertThat(Verdict.of(compare(A, EQUAL, integer(5)), zones)).containsExactly(NO_ROW);
        assertThat(Verdict.of(compare(cast(A, DataType.BIGINT), EQUAL, wide), zones))
                .containsExactly(NO_ROW);
        assertThat(Verdict.of(compare(cast(A, DataType.REAL), EQUAL, rounded), zones))
                .containsExactly(SOME_ROWS);
        assertThat(Verdict.of(condition(new Operation.In(List.of(integer(5), integer(6))), A), zones))
                .containsExactly(SOME_ROWS);
    }

    @Test
    void verdictsAgreeWithEvaluationOnRandomFilters() {
        var random = new Random(7);
        var seen = new HashSet<Verdict>();
        for (int round = 0; round < 3000; round++) {
            int rows = 1 + random.nextInt(3);
            FlatVector[] columns = FlatVector.allocate(List.of(A.type(), B.type()), MemoryReservation.unbudgeted());
            ListedZones zone = ListedZones.ofOneZone(fill(columns[0], rows, random), fill(columns[1], rows, random));
            BoundExpr filter = randomFilter(random, 2);
            int passing = RowFilter.compile(filter, MemoryReservation.unbudgeted())
                    .select(columns, Selection.first(rows))
                    .count();
            Verdict truth = passing == 0 ? NO_ROW : passing == rows ? EVERY_ROW : SOME_ROWS;
            Verdict verdict = Verdict.of(filter, zone)[0];
            assertThat(verdict).as("%s over %s", filter, zone).isIn(truth, SOME_ROWS);
            seen.add(verdict);
        }
        assertThat(seen).hasSize(3);
    }

    private static Bounds fill(FlatVector column, int rows, Random random) {
        List<Scalar> all =
                Stream.generate(() -> randomValue(random)).limit(rows).toList();
        IntStream.range(0, rows).forEach(row -> column.set(row, all.get(row)));
        List<Scalar> values =
                all.stream().filter(value -> !value.isNull()).sorted().toList();
        if (values.isEmpty()) {
            return Bounds.ONLY_NULL;
        }
        var range = new Range(
                random.nextInt(8) == 0 ? null : values.getFirst(), random.nextInt(8) == 0 ? null : values.getLast());
        return new Bounds(values.size() < rows, List.of(range));
    }

    private static Scalar randomValue(Random random) {
        return random.nextInt(6) == 0 ? NULL : integer(random.nextInt(-3, 4));
    }

    private static BoundExpr randomFilter(Random random, int depth) {
        Comparison[] comparisons = Comparison.values();
        var compare = new Operation.Compare(comparisons[random.nextInt(comparisons.length)]);
        return switch (random.nextInt(depth == 0 ? 4 : 8)) {
            case 0, 1 -> condition(compare, randomTerm(random), randomTerm(random));
            case 2 -> condition(new Operation.IsNull(), randomTerm(random));
            case 3 ->
                condition(new Operation.In(List.of(randomValue(random), randomValue(random))), randomTerm(random));
            case 4 -> not(randomFilter(random, depth - 1));
            case 5 -> condition(new Operation.And(), randomFilter(random, depth - 1), randomFilter(random, depth - 1));
            case 6 -> condition(new Operation.Or(), randomFilter(random, depth - 1), randomFilter(random, depth - 1));
            default -> condition(compare, randomFilter(random, depth - 1), constant(Scalar.TRUE));
        };
    }

    private static BoundExpr randomTerm(Random random) {
        BoundExpr value = constant(randomValue(random));
        return switch (random.nextInt(8)) {
            case 0, 1 -> value;
            case 2 -> call("-", value, A);
            case 3 -> call("*", B, value);
            case 4 -> new BoundExpr.Call(new Operation.Coalesce(), List.of(A, B), DataType.INTEGER);
            case 5 -> B;
            default -> A;
        };
    }
}
