package dev.sheaf.physical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.pipeline.Exec;
import dev.sheaf.physical.pipeline.Flow;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Source;
import dev.sheaf.physical.pipeline.Work;
import dev.sheaf.physical.pipeline.Worker;
import dev.sheaf.physical.runtime.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Compares an operator with plain Java, over rows of nullable BIGINT columns. Booleans come back as 0 and 1. */
public abstract class OperatorFixture extends PlanFixture {
    private static final long TINY_LIMIT = 2_000_000;

    public enum Memory {
        AMPLE,
        /** The operator must spill. */
        SHORT
    }

    protected static List<Long> row(Long... values) {
        return Arrays.asList(values);
    }

    protected static List<List<Long>> rows(int count, LongFunction<List<Long>> row) {
        return LongStream.range(0, count).mapToObj(row).toList();
    }

    /** From 0 to {@code period - 1} in no order, and now and then NULL. */
    protected static Long scattered(long i, long period) {
        return i % 101 == 0 ? null : i * 7919 % period;
    }

    protected static Exec table(List<List<Long>> rows) {
        return table(rows.getFirst().size(), rows);
    }

    protected static Exec table(int width, List<List<Long>> rows) {
        return new Table(Collections.nCopies(width, DataType.BIGINT), rows);
    }

    protected static BoundExpr.Input column(int index) {
        return new BoundExpr.Input(index, "c" + index, DataType.BIGINT);
    }

    protected static BoundExpr number(Long value) {
        return new BoundExpr.Constant(
                value == null ? Scalar.nullOf(DataType.BIGINT) : Scalar.ofLong(DataType.BIGINT, value));
    }

    protected static SortColumn ascending(int index) {
        return new SortColumn(index, "c" + index, DataType.BIGINT, false, false);
    }

    /** A call that gives a BIGINT. */
    protected static CallSite site(List<BoundExpr> arguments) {
        return new CallSite(
                arguments.stream()
                        .map(each -> each instanceof BoundExpr.Constant(Scalar value)
                                ? Argument.of(value)
                                : Argument.of(each.type()))
                        .toList(),
                DataType.BIGINT);
    }

    protected List<List<Long>> rowsOf(Exec root) {
        return rowsOf(root, Memory.AMPLE);
    }

    protected List<List<Long>> rowsOf(Exec root, Memory memory) {
        if (memory == Memory.SHORT) {
            budget.setLimit(TINY_LIMIT);
        }
        Execution execution = start(separate(List.of(root)));
        var rows = new ArrayList<List<Long>>();
        for (Batch batch; (batch = execution.result(0).next()) != null; ) {
            for (int i = 0; i < batch.count(); i++) {
                rows.add(rowOf(batch, batch.rows().rows()[i]));
            }
        }
        String operator = execution.explainAnalyze().lines().findFirst().orElseThrow();
        assertThat(operator.contains("bytes_spilled=")).as(operator).isEqualTo(memory == Memory.SHORT);
        return rows;
    }

    private static List<Long> rowOf(Batch batch, int row) {
        return Arrays.stream(batch.columns())
                .map(column -> column.isNull(row)
                        ? null
                        : column.get(row, DataType.BIGINT).low())
                .toList();
    }

    protected static void assertSameInAnyOrder(List<List<Long>> actual, List<List<Long>> expected) {
        var surplus = actual.stream().collect(Collectors.toMap(Function.identity(), _ -> 1, Integer::sum));
        expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
        assertThat(surplus.entrySet().stream()
                        .filter(entry -> entry.getValue() != 0)
                        .limit(5))
                .as("Rows, and how many times too often they came")
                .isEmpty();
    }

    /** Its batches use only their odd positions, so that an operator which ignores a selection reads other values. */
    private record Table(List<DataType> types, List<List<Long>> rows) implements Exec, Source {
        private static final int ROWS_PER_BATCH = Batch.CAPACITY / 2;

        @Override
        public List<Exec> inputs() {
            return List.of();
        }

        @Override
        public String describe() {
            return rows.size() + " rows";
        }

        @Override
        public Flow connect(PipelineGraph graph) {
            return graph.from(this, this);
        }

        @Override
        public int begin() {
            return Math.ceilDiv(rows.size(), ROWS_PER_BATCH);
        }

        @Override
        public Work.Task open(Worker worker, BatchConsumer output) {
            FlatVector[] columns = FlatVector.allocate(types, worker.memory(name()));
            var live = new Selection();
            Arrays.setAll(live.rows(), i -> 2 * i + 1);
            return morsel -> {
                int first = morsel * ROWS_PER_BATCH;
                live.setCount(Math.min(ROWS_PER_BATCH, rows.size() - first));
                IntStream.range(0, columns.length).forEach(column -> fill(columns[column], column, first, live));
                return output.push(new Batch(columns, live));
            };
        }

        private void fill(FlatVector vector, int column, int first, Selection live) {
            vector.reset();
            for (int i = 0; i < live.count(); i++) {
                var value = (BoundExpr.Constant) number(rows.get(first + i).get(column));
                vector.set(live.rows()[i], value.value());
            }
        }
    }
}
