package dev.sheaf.exec.function.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.EdgeValues;
import dev.sheaf.exec.function.KernelRun;
import dev.sheaf.exec.function.Monotonicity;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.ExactNumbers;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds every overload, a new one included, to what it declares. Each trial varies one argument over its type's edge
 * values, and keeps the others constant.
 */
class FunctionContractTest {
    private static final int TRIALS = 300;
    private static final int MAX_ARGUMENTS = 6;

    private static final DataType GRADE = DataType.enumOf(List.of("low", "high"));

    private static final List<List<Argument>> CANDIDATES = candidateTypes().stream()
            .map(types -> types.stream().map(Argument::of).toList())
            .toList();

    private final Random random = new Random(1);

    static Stream<Overload> overloads() {
        return ScalarFunctions.all().stream()
                .filter(overload -> !overload.typing().parameters().isEmpty()
                        && !overload.name().equals("list_aggregate"));
    }

    /** Random text is never an aggregate's name. */
    @ParameterizedTest
    @ValueSource(strings = {"min", "sum", "count", "list", "string_agg"})
    void listAggregateKeepsItsPromises(String name) {
        List<Scalar> constants = List.of(Scalar.nullOf(DataType.list(DataType.INTEGER)), Scalar.ofText(name));
        var overload = (Overload) FunctionRegistry.builtIn()
                .resolveScalar(
                        "list_aggregate", constants.stream().map(Argument::of).toList())
                .function();
        assertThat(check(overload, constants, 0)).isTrue();
    }

    @ParameterizedTest
    @MethodSource("overloads")
    void keepsItsPromises(Overload overload) {
        List<List<DataType>> signatures = acceptedTypes(overload);
        int checked = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            List<Scalar> constants = pick(signatures).stream()
                    .map(type -> pick(EdgeValues.of(type)))
                    .toList();
            checked += check(overload, constants, random.nextInt(constants.size())) ? 1 : 0;
        }
        assertThat(checked).isPositive();
    }

    private static boolean check(Overload overload, List<Scalar> constants, int varied) {
        DataType variedType = constants.get(varied).type();
        List<Argument> arguments =
                new ArrayList<>(constants.stream().map(Argument::of).toList());
        arguments.set(varied, Argument.of(variedType));
        Signature signature = resolve(overload, arguments);
        if (signature == null) {
            return false;
        }
        List<List<Scalar>> rows = EdgeValues.of(variedType).stream()
                .map(value -> coerce(constants, varied, value, signature))
                .filter(row -> row.stream().noneMatch(Scalar::isNull))
                .toList();
        if (rows.isEmpty()) {
            return false;
        }
        List<Argument> coerced =
                new ArrayList<>(rows.getFirst().stream().map(Argument::of).toList());
        coerced.set(varied, Argument.of(signature.parameters().get(varied)));
        if (resolve(overload, coerced) == null) {
            // The lenient cast has put a NULL into a constant list that may have none.
            return false;
        }
        check(new KernelRun(overload, new CallSite(coerced, signature.result())), rows, varied);
        return true;
    }

    private static void check(KernelRun run, List<List<Scalar>> rows, int varied) {
        List<List<Scalar>> defined =
                rows.stream().filter(row -> run.attempt(row) != null).toList();
        if (!run.function().canFail(run.call())) {
            assertThat(defined).as("cannot fail: %s", run).isEqualTo(rows);
        }
        List<Scalar> results = defined.stream().map(run::row).toList();
        assertThat(run.rows(defined, 2)).as("in one batch: %s", run).isEqualTo(results);
        assertThat(results).as("within its type: %s", run).allMatch(FunctionContractTest::isValid);
        Monotonicity order = run.function().order(run.call(), varied);
        if (order != Monotonicity.NONE) {
            assertThat(order == Monotonicity.INCREASING ? results : results.reversed())
                    .as("%s: %s", order, run)
                    .isSorted();
        }
    }

    private static boolean isValid(Scalar value) {
        if (value.type().equals(DataType.REAL)) {
            return Double.compare((float) value.asDouble(), value.asDouble()) == 0;
        }
        return !ExactNumbers.isExact(value.type()) || ExactNumbers.fits(value.high(), value.low(), value.type());
    }

    private static List<Scalar> coerce(List<Scalar> constants, int varied, Scalar value, Signature signature) {
        return IntStream.range(0, constants.size())
                .mapToObj(i -> KernelRun.cast(
                                constants.get(i).type(), signature.parameters().get(i), true)
                        .row(List.of(i == varied ? value : constants.get(i))))
                .toList();
    }

    private static List<List<DataType>> acceptedTypes(Overload overload) {
        return CANDIDATES.stream()
                .filter(arguments -> takes(overload, arguments))
                .map(arguments -> arguments.stream().map(Argument::type).toList())
                .toList();
    }

    /** Every list of up to three types, and some others. */
    private static List<List<DataType>> candidateTypes() {
        List<List<DataType>> candidates = new ArrayList<>();
        for (DataType first : EdgeValues.types()) {
            candidates.add(List.of(first));
            candidates.add(Collections.nCopies(MAX_ARGUMENTS, first));
            for (DataType second : EdgeValues.types()) {
                candidates.add(List.of(first, second));
                candidates.add(List.of(first, second, second, DataType.BIGINT));
                EdgeValues.types().forEach(third -> candidates.add(List.of(first, second, third)));
            }
        }
        candidates.addAll(List.of(List.of(GRADE), List.of(GRADE, GRADE)));
        candidates.add(List.of(DataType.VARCHAR, DataType.TIMESTAMPTZ, DataType.TIMESTAMPTZ, DataType.VARCHAR));
        return candidates;
    }

    /** An overload that objects to the arguments, as one that needs a constant does, takes their types. */
    private static boolean takes(Overload overload, List<Argument> arguments) {
        try {
            return overload.resolve(arguments) != null;
        } catch (SheafException _) {
            return true;
        }
    }

    private static @Nullable Signature resolve(Overload overload, List<Argument> arguments) {
        try {
            return overload.resolve(arguments);
        } catch (SheafException _) {
            return null;
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
