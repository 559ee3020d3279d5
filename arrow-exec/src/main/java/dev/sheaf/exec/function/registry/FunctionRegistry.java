package dev.sheaf.exec.function.registry;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.aggregate.Aggregates;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every function and operator by name, for all front ends. A name's overloads are tried in order. Immutable. */
public final class FunctionRegistry {
    private static final FunctionRegistry BUILT_IN = new FunctionRegistry(ScalarFunctions.all(), Aggregates.all());

    private final Map<String, List<ScalarFunction>> scalars = new LinkedHashMap<>();
    private final Map<String, List<AggregateFunction>> aggregates = new LinkedHashMap<>();

    private FunctionRegistry(List<Overload> scalarOverloads, List<AggregateFunction> aggregateOverloads) {
        for (Overload overload : scalarOverloads) {
            for (String name : overload.names()) {
                scalars.computeIfAbsent(name, _ -> new ArrayList<>()).add(overload);
            }
        }
        for (AggregateFunction overload : aggregateOverloads) {
            for (String name : Aggregates.namesOf(overload)) {
                aggregates.computeIfAbsent(name, _ -> new ArrayList<>()).add(overload);
            }
        }
    }

    /** This registry, with only these overloads under the lower-case {@code name}. */
    public FunctionRegistry with(
            String name, List<ScalarFunction> scalarOverloads, List<AggregateFunction> aggregateOverloads) {
        var extended = new FunctionRegistry(List.of(), List.of());
        extended.scalars.putAll(scalars);
        extended.aggregates.putAll(aggregates);
        extended.scalars.compute(name, (_, _) -> scalarOverloads.isEmpty() ? null : List.copyOf(scalarOverloads));
        extended.aggregates.compute(
                name, (_, _) -> aggregateOverloads.isEmpty() ? null : List.copyOf(aggregateOverloads));
        return extended;
    }

    public static FunctionRegistry builtIn() {
        return BUILT_IN;
    }

    /** The built-in scalar functions and operators, in the order in which they are tried. */
    public static List<Overload> builtInOverloads() {
        return ScalarFunctions.all();
    }

    /** The names of the scalar functions, the operators and the aggregates. */
    public List<String> names() {
        return Stream.concat(aggregates.keySet().stream(), scalars.keySet().stream())
                .toList();
    }

    public boolean isScalar(String name) {
        return scalars.containsKey(name.toLowerCase(Locale.ROOT));
    }

    public boolean isAggregate(String name) {
        return aggregates.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** Operators go by their symbol, and negation is {@code -} with one argument. */
    public Resolved<ScalarFunction> resolveScalar(String name, List<Argument> arguments) {
        return resolve(scalars, name, arguments, overload -> overload.resolve(arguments));
    }

    public Resolved<AggregateFunction> resolveAggregate(String name, List<Argument> arguments) {
        return resolve(aggregates, name, arguments, overload -> overload.resolve(arguments));
    }

    private <F> Resolved<F> resolve(
            Map<String, List<F>> functions,
            String name,
            List<Argument> arguments,
            Function<F, @Nullable Signature> signatureOf) {
        List<F> overloads = functions.get(name.toLowerCase(Locale.ROOT));
        if (overloads == null) {
            throw unknown(name);
        }
        List<Resolved<F>> doomed = new ArrayList<>();
        for (F overload : overloads) {
            Signature signature = signatureOf.apply(overload);
            if (signature != null) {
                var resolved = new Resolved<>(overload, signature);
                if (textConverts(arguments, signature)) {
                    return resolved;
                }
                doomed.add(resolved);
            }
        }
        return doomed.stream().findFirst().orElseThrow(() -> noOverload(name, arguments));
    }

    /** A text constant fits any parameter, so what it spells tells {@code day - '1 week'} from {@code day - '7'}, and an instant from a wall clock. */
    private static boolean textConverts(List<Argument> arguments, Signature signature) {
        return IntStream.range(0, arguments.size()).allMatch(i -> {
            Scalar constant = arguments.get(i).constant();
            DataType parameter = signature.parameters().get(i);
            if (parameter.equals(DataType.TIMESTAMP) && Coercions.namesInstant(arguments.get(i))) {
                return false;
            }
            return constant == null || !constant.type().equals(DataType.VARCHAR) || Casts.converts(constant, parameter);
        });
    }

    private SheafException unknown(String name) {
        return new SheafException(
                SqlState.UNKNOWN_FUNCTION, "Unknown function \"" + name + "\"" + Suggestions.hint(name, names()));
    }

    private static SheafException noOverload(String name, List<Argument> arguments) {
        String types =
                arguments.stream().map(argument -> argument.type().toString()).collect(Collectors.joining(", "));
        String what = Character.isLetter(name.charAt(0)) ? "Function " : "Operator ";
        return new SheafException(
                SqlState.NO_SUCH_OVERLOAD, what + name + " does not take arguments of type (" + types + ")");
    }
}
