package dev.sheaf.substrait.mapping;

import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.function.cast.ZonedCast;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.logical.builder.WindowCalls;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One signature of a built-in function in Sheaf's own extension. A test makes the published YAML from these, so that it
 * declares whatever a plan can call. A parameter that takes a family of types, such as all numbers, is {@code any}.
 *
 * @param signature as those of a {@link StandardFunction}
 * @param result the short name of a type
 */
public record SheafFunction(Kind kind, String name, String signature, String result, String description) {
    /** The three lists of an extension's file. */
    public enum Kind {
        SCALAR,
        AGGREGATE,
        WINDOW
    }

    private static final String ANY = "any";

    /** By the names that the reference gives them. BLOB has none, since libraries differ on its short name. */
    private static final Map<String, String> SHORT_NAMES = Map.ofEntries(
            Map.entry("BOOLEAN", "bool"),
            Map.entry("INTEGER", "i32"),
            Map.entry("BIGINT", "i64"),
            Map.entry("DOUBLE", "fp64"),
            Map.entry("VARCHAR", "str"),
            Map.entry("UUID", "uuid"),
            Map.entry("DATE", "date"),
            Map.entry("TIME", "pt"),
            Map.entry("TIMESTAMP", "pts"),
            Map.entry("TIMESTAMPTZ", "ptstz"),
            Map.entry("INTERVAL", "icompound"));

    private static final List<SheafFunction> ALL = Stream.of(
                    FunctionRegistry.builtInOverloads().stream().flatMap(SheafFunction::of),
                    ZonedCast.ALL.stream()
                            .map(cast -> new SheafFunction(
                                    Kind.SCALAR,
                                    cast.name(),
                                    "any_str",
                                    ANY,
                                    "A cast to the output type, in the time zone that a literal names.")),
                    Aggregates.all().stream()
                            .map(function -> untyped(Kind.AGGREGATE, function.name()))
                            .distinct(),
                    WindowCalls.NAMES.stream()
                            // An aggregate is a window function already.
                            .filter(name -> !FunctionRegistry.builtIn().isAggregate(name))
                            .map(name -> untyped(Kind.WINDOW, name)))
            .flatMap(functions -> functions)
            .toList();

    public static List<SheafFunction> all() {
        return ALL;
    }

    private static SheafFunction untyped(Kind kind, String name) {
        return new SheafFunction(kind, name, ANY + "*", ANY, "As in Sheaf's SQL: see docs/reference/functions.md.");
    }

    /** The parameters {@code VARCHAR, number[, BIGINT]} give {@code str_any} and {@code str_any_i64}. */
    private static Stream<SheafFunction> of(Overload overload) {
        String parameters = overload.typing().parameters();
        List<String> types = shortNames(parameters);
        int required = shortNames(parameters.replaceFirst("\\[.*", "")).size();
        String repetition = parameters.contains("...") ? "*" : "";
        return IntStream.rangeClosed(required, types.size())
                .mapToObj(count -> new SheafFunction(
                        Kind.SCALAR,
                        overload.name(),
                        types.stream().limit(count).collect(Collectors.joining("_", "", repetition)),
                        SHORT_NAMES.getOrDefault(overload.typing().result(), ANY),
                        overload.description()));
    }

    private static List<String> shortNames(String parameters) {
        return Stream.of(parameters.split("[\\[\\],]+ ?", -1))
                .filter(label -> !label.isEmpty() && !label.equals("..."))
                .map(label -> SHORT_NAMES.getOrDefault(label, ANY))
                .toList();
    }
}
