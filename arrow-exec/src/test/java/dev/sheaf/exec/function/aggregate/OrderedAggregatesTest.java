package dev.sheaf.exec.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.sort.SortColumn;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeping the best row gives what sorting all rows gives, with ties, NULLs, empty groups and merged states. */
class OrderedAggregatesTest {
    private static final List<DataType> TYPES = List.of(DataType.BIGINT, DataType.DOUBLE, DataType.VARCHAR);
    private static final CallSite CALL =
            new CallSite(TYPES.stream().map(Argument::of).toList(), DataType.BIGINT);
    private static final double[] FRACTIONS = {-0.0, 0.0, 1.5, Double.NaN};
    private static final int GROUPS = 40;
    private static final int ROWS_PER_PART = 60;

    private final MemoryReservation memory = MemoryReservation.unbudgeted();

    @ParameterizedTest
    @CsvSource({"first,1", "last,1", "any_value,1", "arg_min,2", "arg_max,2"})
    void agreesWithSorting(String name, int arity) {
        AggregateFunction function = FunctionRegistry.builtIn()
                .resolveAggregate(name, CALL.arguments().subList(0, arity))
                .function();
        for (int seed = 0; seed < 50; seed++) {
            var random = new Random(seed);
            List<SortColumn> keys = Stream.of(2, 1)
                    .map(i -> new SortColumn(i, "", TYPES.get(i), random.nextBoolean(), random.nextBoolean()))
                    .toList();
            AggregateFunction ordered = OrderedAggregates.of(function, TYPES.subList(0, arity), keys);
            assertThat(ordered.keepsValues()).isFalse();
            assertThat(results(ordered, seed))
                    .isEqualTo(results(new SortedAggregate(function, arity, keys, false), seed));
        }
    }

    private List<Scalar> results(AggregateFunction function, int seed) {
        var random = new Random(seed);
        int[] all = IntStream.range(0, GROUPS).toArray();
        Accumulator total = function.accumulator(CALL, memory);
        total.ensureGroups(GROUPS);
        for (int i = 0; i < 3; i++) {
            Accumulator part = function.accumulator(CALL, memory);
            part.ensureGroups(GROUPS);
            part.add(random.ints(ROWS_PER_PART, 1, GROUPS).toArray(), rows(random), Selection.first(ROWS_PER_PART));
            FlatVector[] states = FlatVector.allocate(function.stateTypes(CALL), memory);
            part.writeStates(all, GROUPS, states);
            total.merge(all, states, Selection.first(GROUPS));
        }
        FlatVector results = FlatVector.allocate(CALL.result(), Batch.CAPACITY, memory);
        total.writeResults(all, GROUPS, results);
        return IntStream.of(all)
                .mapToObj(group -> results.get(group, CALL.result()))
                .toList();
    }

    private FlatVector[] rows(Random random) {
        FlatVector[] columns = FlatVector.allocate(TYPES, memory);
        for (int row = 0; row < ROWS_PER_PART; row++) {
            List<Scalar> values = List.of(
                    Scalar.ofLong(DataType.BIGINT, random.nextLong()),
                    Scalar.ofDouble(DataType.DOUBLE, FRACTIONS[random.nextInt(FRACTIONS.length)]),
                    Scalar.ofText("a".repeat(random.nextInt(2))));
            for (int i = 0; i < columns.length; i++) {
                columns[i].set(row, random.nextInt(4) == 0 ? Scalar.nullOf(TYPES.get(i)) : values.get(i));
            }
        }
        return columns;
    }
}
