package dev.sheaf.exec.function.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.eval.RandomColumns;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Adding all rows, and merging the states of parts of them, both give what {@link ReferenceAggregates} defines. */
class AccumulatorPropertyTest {
    private static final int ROUNDS = 3;
    private static final int BATCHES = 6;
    private static final Argument NUMBER = Argument.of(DataType.DOUBLE);

    /** {@code finite} keeps out NaN and the infinities, which BigDecimal lacks. */
    record Call(String name, boolean finite, List<Argument> arguments) {}

    static Stream<Call> calls() {
        List<Call> calls = new ArrayList<>();
        for (DataType type : RandomColumns.TYPES) {
            Argument value = Argument.of(type);
            Stream.of("count", "min", "max", "any_value").forEach(name -> calls.add(call(name, value)));
            calls.add(call("arg_min", Argument.of(DataType.VARCHAR), value));
            calls.add(call("arg_max", value, NUMBER));
            calls.add(call("percentile_disc", value, percent(70), Argument.of(Scalar.ofBoolean(type.isDecimal()))));
            if (type.isNumeric() || type.equals(DataType.INTERVAL)) {
                Stream.of("sum", "avg").forEach(name -> calls.add(call(name, value)));
            }
        }
        Stream.of("count_if", "bool_and", "bool_or")
                .forEach(name -> calls.add(call(name, Argument.of(DataType.BOOLEAN))));
        for (int percent : new int[] {0, 35, 100}) {
            calls.add(call("percentile_cont", NUMBER, percent(percent), Argument.of(Scalar.FALSE)));
            calls.add(call("percentile_cont", NUMBER, percent(percent), Argument.of(Scalar.TRUE)));
        }
        for (Statistic statistic : Statistic.values()) {
            calls.add(new Call(
                    statistic.name().toLowerCase(Locale.ROOT),
                    true,
                    Collections.nCopies(statistic.variables(), NUMBER)));
        }
        return calls.stream();
    }

    private static Call call(String name, Argument... arguments) {
        return new Call(name, false, List.of(arguments));
    }

    private static Argument percent(int percent) {
        return Argument.of(Scalar.ofLong(DataType.decimal(3, 2), percent));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void agreesWithItsDefinition(Call call) {
        var random = new Random(call.name().hashCode());
        for (int round = 0; round < ROUNDS; round++) {
            for (int groupCount : new int[] {1, 3, 500}) {
                check(call, groupCount, random);
            }
        }
    }

    private static void check(Call call, int groupCount, Random random) {
        var data = new RandomColumns(random);
        List<AggregateRun> runs = Stream.generate(() -> new AggregateRun(call.name(), call.arguments(), groupCount))
                .limit(4)
                .toList();
        AggregateRun whole = runs.getFirst();
        List<List<List<Scalar>>> rowsOfGroup = Stream.<List<List<Scalar>>>generate(ArrayList::new)
                .limit(groupCount)
                .toList();
        for (int batch = 0; batch < BATCHES; batch++) {
            Selection rows = data.rows(data.pick(List.of(3, 200, 700)));
            Vector[] arguments = call.arguments().stream()
                    .map(argument -> column(argument, call.finite(), data, rows))
                    .toArray(Vector[]::new);
            int[] groups = random.ints(Batch.CAPACITY, 0, groupCount).toArray();
            whole.accumulator().add(groups, arguments, rows);
            Accumulator part = runs.get(1 + batch % 2).accumulator();
            if (groupCount == 1) {
                part.addUngrouped(arguments, rows);
            } else {
                part.add(groups, arguments, rows);
            }
            Arrays.stream(rows.rows(), 0, rows.count()).forEach(row -> {
                List<Scalar> values = IntStream.range(0, arguments.length)
                        .mapToObj(i ->
                                arguments[i].get(row, call.arguments().get(i).type()))
                        .toList();
                if (values.stream().noneMatch(Scalar::isNull)) {
                    rowsOfGroup.get(groups[row]).add(values);
                }
            });
        }
        runs.get(1).mergeInto(runs.getLast());
        runs.get(2).mergeInto(runs.getLast());
        assertResults(call, whole, rowsOfGroup);
        assertResults(call, runs.getLast(), rowsOfGroup);
    }

    private static Vector column(Argument argument, boolean finite, RandomColumns data, Selection rows) {
        Scalar constant = argument.constant();
        if (constant != null) {
            return new ConstantVector(constant);
        }
        Vector column = data.column(argument.type(), rows);
        if (finite) {
            long[] bits = ((FixedVector) column.base()).values();
            Arrays.setAll(bits, i -> Double.isFinite(Double.longBitsToDouble(bits[i])) ? bits[i] : 0);
        }
        return column;
    }

    private static void assertResults(Call call, AggregateRun run, List<List<List<Scalar>>> rowsOfGroup) {
        List<Scalar> results = run.results();
        for (int group = 0; group < results.size(); group++) {
            List<List<Scalar>> rows = rowsOfGroup.get(group);
            Scalar actual = results.get(group);
            List<Scalar> allowed = rows.isEmpty()
                    ? List.of(run.emptyResult())
                    : ReferenceAggregates.allowed(call.name(), rows, run.resultType());
            assertThat(allowed.stream().anyMatch(expected -> same(expected, actual)))
                    .as("%s is among %s", actual, allowed)
                    .isTrue();
        }
    }

    /** Doubles may differ by their rounding errors. */
    private static boolean same(Scalar expected, Scalar actual) {
        if (expected.compareTo(actual) == 0) {
            return true;
        }
        return expected.type().isFloating()
                && !expected.isNull()
                && !actual.isNull()
                && Double.isFinite(expected.asDouble())
                && Math.abs(expected.asDouble() - actual.asDouble()) <= 1e-11 * (1 + Math.abs(expected.asDouble()));
    }
}
