package dev.sheaf.exec.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiled expressions agree with {@link RowInterpreter}, whatever the encodings, selections and NULLs. */
class EvaluatorPropertyTest {
    private static final int EXPRESSIONS_PER_SEED = 250;
    private static final int BATCHES_PER_EXPRESSION = 6;

    private final MemoryReservation memory = MemoryReservation.unbudgeted();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void filtersSelectTheTrueRows(long seed) {
        var random = new Random(seed);
        var data = new RandomColumns(random);
        for (int round = 0; round < EXPRESSIONS_PER_SEED; round++) {
            BoundExpr predicate = new RandomExpressions(random, data).of(DataType.BOOLEAN, random.nextInt(1, 4));
            RowFilter filter = RowFilter.compile(predicate, memory);
            for (int i = 0; i < BATCHES_PER_EXPRESSION; i++) {
                Batch batch = batch(data, List.of(predicate));
                int[] expected = live(batch.rows())
                        .filter(row -> interpret(predicate, batch, row).equals(Scalar.TRUE))
                        .toArray();
                assertThat(live(filter.select(batch.columns(), batch.rows())).toArray())
                        .as("%s", predicate)
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {5, 6, 7, 8})
    void projectionsComputeEveryLiveRow(long seed) {
        var random = new Random(seed);
        var data = new RandomColumns(random);
        for (int round = 0; round < EXPRESSIONS_PER_SEED; round++) {
            var generator = new RandomExpressions(random, data);
            DataType type = data.pick(RandomColumns.TYPES);
            List<BoundExpr> expressions = Stream.of(type, DataType.BOOLEAN, type)
                    .map(result -> generator.of(result, random.nextInt(4)))
                    .toList();
            Projector projector = Projector.compile(expressions, memory);
            for (int i = 0; i < BATCHES_PER_EXPRESSION; i++) {
                Batch batch = batch(data, expressions);
                projector.project(batch.columns(), batch.rows(), results -> {
                    assertThat(results.count()).isEqualTo(batch.count());
                    for (int output = 0; output < expressions.size(); output++) {
                        assertAgrees(expressions.get(output), batch, results.column(output));
                    }
                    return true;
                });
            }
        }
    }

    private static void assertAgrees(BoundExpr expression, Batch batch, Vector result) {
        assertThat(live(batch.rows())
                        .mapToObj(row -> result.get(row, expression.type()))
                        .toList())
                .as("%s", expression)
                .isEqualTo(live(batch.rows())
                        .mapToObj(row -> interpret(expression, batch, row))
                        .toList());
    }

    /** Columns that no expression reads stay null. */
    private static Batch batch(RandomColumns data, List<BoundExpr> expressions) {
        Selection rows = data.rows(data.pick(List.of(1, 40, 90, 330)));
        var columns = new Vector[RandomExpressions.COLUMN_TYPES.size()];
        expressions.stream()
                .flatMapToInt(expression -> expression.inputs().stream())
                .distinct()
                .forEach(index -> columns[index] = data.column(RandomExpressions.COLUMN_TYPES.get(index), rows));
        return new Batch(columns, rows);
    }

    private static Scalar interpret(BoundExpr expression, Batch batch, int row) {
        return new RowInterpreter(Arrays.asList(batch.columns()), row).evaluate(expression);
    }

    private static IntStream live(Selection rows) {
        return Arrays.stream(rows.rows(), 0, rows.count());
    }
}
