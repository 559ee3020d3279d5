package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Definition;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that reduce a list's elements to one value. Most are an aggregate, and treat NULL elements as it does. */
public final class ListSummaries {
    /** The aggregates that have a function {@code list_NAME}. */
    private static final List<String> SHORTHANDS = List.of(
            "min",
            "max",
            "sum",
            "avg",
            "count",
            "product",
            "median",
            "mode",
            "first",
            "last",
            "any_value",
            "string_agg",
            "bool_and",
            "bool_or",
            "bit_and",
            "bit_or",
            "bit_xor",
            "var_samp",
            "var_pop",
            "stddev_samp",
            "stddev_pop",
            "skewness",
            "kurtosis",
            "kurtosis_pop",
            "sem",
            "mad",
            "entropy",
            "histogram",
            "approx_count_distinct");

    /** Those that also have {@code array_NAME}. */
    private static final Set<String> OF_ARRAYS = Set.of("min", "max", "sum", "avg", "product", "any_value");

    private static final Parameter AS_TEXTS =
            new Parameter("list", argument -> LIST.coercion().apply(argument) == null ? null : DataType.list(VARCHAR));

    private ListSummaries() {}

    public static List<Overload> functions() {
        Set<String> aggregates =
                Aggregates.all().stream().map(AggregateFunction::name).collect(Collectors.toSet());
        return Stream.concat(
                        others().stream(),
                        SHORTHANDS.stream().filter(aggregates::contains).map(ListSummaries::shorthand))
                .toList();
    }

    private static List<Overload> others() {
        return List.of(
                aggregating(
                        function(
                                        "list_aggregate",
                                        "The [aggregate](aggregates.md) of that name over the elements, with any further arguments of its own.")
                                .alias("list_aggr", "array_aggregate", "array_aggr", "aggregate"),
                        "list, name, ...",
                        2,
                        ListSummaries::aggregateName),
                function("list_sum", "The sum of the integers.")
                        .alias("array_sum")
                        .takes(elements("integers", DataType::isInteger, BIGINT))
                        .returns(BIGINT)
                        .kernelWith(each(ListSummaries::sumIntegers)),
                function("list_avg", "The mean of the numbers.")
                        .alias("array_avg")
                        .takes(elements("numbers", DataType::isNumeric, DataType.DOUBLE))
                        .returns(DataType.DOUBLE)
                        .neverFails()
                        .kernelWith((_, memory) -> new ListAggregation(
                                Objects.requireNonNull(ListAggregation.Choice.of("avg", DataType.DOUBLE, List.of())),
                                1,
                                memory)),
                function("list_unique", "The number of distinct elements that are not NULL.")
                        .alias("array_unique")
                        .takes(LIST)
                        .returns(BIGINT)
                        .neverFails()
                        .kernelWith(each(row -> row.set(row.sorted(0, false).removeRepeats()))),
                function("array_to_string", "The elements' text between separators. A third text stands for NULLs.")
                        .alias("array_join", "list_to_string", "list_join")
                        .takes(AS_TEXTS)
                        .takes(VARCHAR)
                        .optionally(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernelWith(each(ListSummaries::join)));
    }

    private static Parameter elements(String label, Predicate<DataType> test, DataType as) {
        return new Parameter(
                label,
                list -> list.type().kind() == TypeKind.LIST
                                && test.test(list.type().element())
                        ? DataType.list(as)
                        : null);
    }

    /** Only the whole sum has to fit. */
    private static void sumIntegers(NestedRow row) {
        FlatVector elements = row.elements(0);
        long[] values = Kernels.longs(elements);
        long high = 0;
        long low = 0;
        boolean hasValue = false;
        for (int at = row.start(0), end = row.end(0); at < end; at++) {
            if (!elements.isNull(at)) {
                low += values[at];
                high += (values[at] >> 63) + (Long.compareUnsigned(low, values[at]) < 0 ? 1 : 0);
                hasValue = true;
            }
        }
        if (high != low >> 63) {
            throw KernelErrors.overflow("the result of list_sum", BIGINT);
        }
        if (hasValue) {
            row.set(low);
        } else {
            row.setNull();
        }
    }

    private static Overload shorthand(String aggregate) {
        Definition definition = function("list_" + aggregate, "`" + aggregate + "` over the elements.");
        if (OF_ARRAYS.contains(aggregate)) {
            definition.alias("array_" + aggregate);
        }
        return aggregating(definition, "list", 1, _ -> aggregate);
    }

    private static String aggregateName(List<Argument> arguments) {
        Scalar name = arguments.get(1).constant();
        if (name == null || name.isNull() || !name.type().equals(VARCHAR)) {
            throw new SheafException(
                    ErrorKind.INVALID, "The aggregate's name in list_aggregate must be a text constant");
        }
        return name.asText();
    }

    /** @param own how many arguments come before the aggregate's further ones */
    private static Overload aggregating(
            Definition definition, String parameters, int own, Function<List<Argument>, String> name) {
        Function<List<Argument>, ListAggregation.@Nullable Choice> choose = arguments -> {
            DataType list = arguments.size() < own ? null : LIST.coercion().apply(arguments.getFirst());
            return list == null
                    ? null
                    : ListAggregation.Choice.of(
                            name.apply(arguments), list.element(), arguments.subList(own, arguments.size()));
        };
        Function<CallSite, ListAggregation.Choice> chosen =
                call -> Objects.requireNonNull(choose.apply(call.arguments()));
        return definition
                .typed(new Typing(parameters, "any", arguments -> signature(choose.apply(arguments), own)))
                .failsIf(chosen.andThen(choice -> choice.function().canFail(choice.site()))::apply)
                .kernelWith((call, memory) -> new ListAggregation(chosen.apply(call), own, memory));
    }

    private static @Nullable Signature signature(ListAggregation.@Nullable Choice choice, int own) {
        if (choice == null) {
            return null;
        }
        var parameters = new ArrayList<>(choice.signature().parameters());
        parameters.set(0, DataType.list(parameters.getFirst()));
        parameters.addAll(1, Collections.nCopies(own - 1, VARCHAR));
        return new Signature(parameters, choice.signature().result());
    }

    private static void join(NestedRow row) {
        String separator = row.text(1);
        FlatVector elements = row.elements(0);
        var text = new StringBuilder();
        boolean isFirst = true;
        for (int at = row.start(0); at < row.end(0); at++) {
            if (!elements.isNull(at) || row.argumentCount() > 2) {
                text.append(isFirst ? "" : separator)
                        .append(elements.isNull(at) ? row.text(2) : Kernels.textAt(elements, at));
                TextLength.check(text.length());
                isFirst = false;
            }
        }
        row.set(Scalar.ofText(text.toString()));
    }
}
