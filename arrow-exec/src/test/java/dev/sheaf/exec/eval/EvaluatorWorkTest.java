package dev.sheaf.exec.eval;

import static dev.sheaf.exec.eval.RandomExpressions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which rows and entries an expression touches, and the encodings that it gives. */
class EvaluatorWorkTest {
    private static final BoundExpr X = new BoundExpr.Input(0, "x", DataType.INTEGER);
    private static final Selection FULL = Selection.first(Batch.CAPACITY);

    private final MemoryReservation memory = MemoryReservation.unbudgeted();
    private final TestFunction identity = TestFunction.identity();

    @Test
    void inputsAndFreeCastsPassTheirVectorThrough() {
        Vector[] columns = {dictionary(4, 0)};
        BoundExpr widened = call(new Operation.Cast(false), DataType.BIGINT, X);
        assertThat(Evaluator.compile(X, memory).evaluate(columns, FULL)).isSameAs(columns[0]);
        assertThat(Evaluator.compile(widened, memory).evaluate(columns, FULL)).isSameAs(columns[0]);
    }

    @Test
    void aSmallDictionaryIsComputedOncePerGeneration() {
        Evaluator evaluator = Evaluator.compile(identity.call(X), memory);
        Vector[] first = {dictionary(4, 0)};
        long generation = generationOf(evaluator.evaluate(first, FULL));
        assertThat(generationOf(evaluator.evaluate(first, FULL))).isEqualTo(generation);
        assertThat(identity.rowsSeen()).isEqualTo(4);

        assertThat(generationOf(evaluator.evaluate(new Vector[] {dictionary(3, 0)}, FULL)))
                .isNotEqualTo(generation);
        assertThat(identity.rowsSeen()).isEqualTo(4 + 3);
    }

    @Test
    void aLargeDictionaryWaitsUntilItsRowsPayForIt() {
        int size = 2 * Batch.CAPACITY + 1;
        Vector[] columns = {dictionary(size, size - Batch.CAPACITY)};
        RowFilter filter = RowFilter.compile(compare(identity.call(X), Comparison.GREATER_OR_EQUAL, size - 3), memory);
        Evaluator evaluator = Evaluator.compile(TestFunction.identity().call(X), memory);
        for (int batch = 1; batch <= 8; batch++) {
            assertThat(filter.select(columns, FULL).count()).isEqualTo(3);
            assertThat(evaluator.evaluate(columns, FULL).get(Batch.CAPACITY - 1, DataType.INTEGER))
                    .isEqualTo(integer(size - 1));
            assertThat(identity.rowsSeen()).isEqualTo(batch <= 4 ? batch * Batch.CAPACITY : 4 * Batch.CAPACITY + size);
        }
    }

    @Test
    void aFailingCallSeesNoUnusedEntryButFailsOnALiveRow() {
        Evaluator evaluator = Evaluator.compile(TestFunction.nonZero().call(X), memory);
        assertThat(evaluator.evaluate(new Vector[] {dictionary(4, 1)}, FULL).get(0, DataType.INTEGER))
                .isEqualTo(integer(1));
        assertThatThrownBy(() -> evaluator.evaluate(new Vector[] {dictionary(4, 0)}, FULL))
                .isInstanceOf(SheafException.class);
    }

    @Test
    void nothingRunsWithoutRows() {
        TestFunction failing = TestFunction.nonZero();
        Evaluator.compile(failing.call(constant(0)), memory).evaluate(new Vector[0], Selection.first(0));
        assertThat(failing.rowsSeen()).isZero();
    }

    @Test
    void aProjectorSharesRepeatedCallsUnlessTheyAreVolatile() {
        TestFunction fickle = TestFunction.volatileIdentity();
        BoundExpr outer = TestFunction.larger().call(identity.call(X), fickle.call(X));
        Projector.compile(List.of(identity.call(X), fickle.call(X), outer, outer), memory)
                .project(new Vector[] {ascending(Batch.CAPACITY)}, FULL, _ -> true);
        assertThat(identity.rowsSeen()).isEqualTo(Batch.CAPACITY);
        assertThat(fickle.rowsSeen()).isEqualTo(3L * Batch.CAPACITY);
    }

    @Test
    void twoBoundsComputeTheirOperandOnce() {
        BoundExpr between = call(
                new Operation.And(),
                DataType.BOOLEAN,
                compare(identity.call(X), Comparison.GREATER, 10),
                compare(identity.call(X), Comparison.LESS_OR_EQUAL, 15));
        Selection kept = RowFilter.compile(between, memory).select(new Vector[] {ascending(Batch.CAPACITY)}, FULL);
        assertThat(Arrays.copyOf(kept.rows(), kept.count())).containsExactly(11, 12, 13, 14, 15);
        assertThat(identity.rowsSeen()).isEqualTo(Batch.CAPACITY);
    }

    @Test
    void aCaseOfConstantsKeepsOneGeneration() {
        Evaluator evaluator = Evaluator.compile(
                call(new Operation.Case(), DataType.INTEGER, compare(X, Comparison.LESS, 2), constant(7), constant(9)),
                memory);
        assertThat(generationOf(evaluator.evaluate(new Vector[] {dictionary(4, 0)}, FULL)))
                .isNotEqualTo(DictionaryVector.TRANSIENT)
                .isEqualTo(generationOf(evaluator.evaluate(new Vector[] {ascending(Batch.CAPACITY)}, FULL)));
    }

    @Test
    void longListsFindExactlyTheirMembers() {
        List<Scalar> numbers =
                IntStream.range(0, 5000).mapToObj(i -> integer(100 * i)).toList();
        List<Scalar> texts =
                numbers.stream().map(number -> Scalar.ofText(number.toString())).toList();
        BoundExpr text = call(new Operation.Cast(false), DataType.VARCHAR, X);
        Vector[] columns = {ascending(Batch.CAPACITY)};
        for (BoundExpr in : List.of(
                call(new Operation.In(numbers), DataType.BOOLEAN, X),
                call(new Operation.In(texts), DataType.BOOLEAN, text))) {
            Selection kept = RowFilter.compile(in, memory).select(columns, FULL);
            assertThat(Arrays.copyOf(kept.rows(), kept.count()))
                    .isEqualTo(IntStream.rangeClosed(0, 20).map(i -> 100 * i).toArray());
        }
    }

    @Test
    void laterBatchesTakeNoMoreMemory() {
        BoundExpr text = call(new Operation.Cast(false), DataType.VARCHAR, identity.call(X));
        Evaluator evaluator = Evaluator.compile(text, memory);
        evaluator.evaluate(new Vector[] {dictionary(50, 0)}, FULL);
        long held = memory.held();
        for (int batch = 0; batch < 20; batch++) {
            evaluator.evaluate(new Vector[] {dictionary(50, 0)}, FULL);
        }
        assertThat(memory.held()).isEqualTo(held);
    }

    @Test
    void constantsFoldWithTheSameKernels() {
        BoundExpr larger = TestFunction.larger().call(constant(3), constant(8));
        assertThat(Constants.evaluate(larger)).isEqualTo(integer(8));
        assertThat(Constants.evaluate(compare(larger, Comparison.LESS, 8))).isEqualTo(Scalar.FALSE);
    }

    private static FixedVector ascending(int size) {
        var vector = new FixedVector(size, MemoryReservation.unbudgeted());
        Arrays.setAll(vector.values(), position -> position);
        return vector;
    }

    /** Entry {@code i} is {@code i}, and the rows cycle through the entries from {@code firstUsed}. */
    private static DictionaryVector dictionary(int size, int firstUsed) {
        int[] ids = IntStream.range(0, Batch.CAPACITY)
                .map(row -> firstUsed + row % (size - firstUsed))
                .toArray();
        return new DictionaryVector(ascending(size), size, DictionaryVector.nextGeneration(), ids);
    }

    private static long generationOf(Vector vector) {
        return ((DictionaryVector) vector).generation();
    }

    private static BoundExpr compare(BoundExpr left, Comparison comparison, int right) {
        return call(new Operation.Compare(comparison), DataType.BOOLEAN, left, constant(right));
    }

    private static BoundExpr constant(int value) {
        return new BoundExpr.Constant(integer(value));
    }

    private static Scalar integer(int value) {
        return Scalar.ofLong(DataType.INTEGER, value);
    }
}
