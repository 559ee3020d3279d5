package dev.sheaf.substrait.read;

import dev.sheaf.error.SheafException;
import dev.sheaf.substrait.mapping.StandardFunction;
import dev.sheaf.substrait.read.CheckedPlan.FunctionName;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Expression;
import io.substrait.proto.FunctionArgument;
import io.substrait.proto.FunctionOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A call of a scalar, aggregate or window function, taken apart.
 *
 * @param keywords its enumeration arguments, in upper case
 * @param options for each option, the first of the producer's preferences that Sheaf can follow
 */
record Invocation(FunctionName function, List<String> keywords, List<Expression> values, Map<String, String> options) {
    /** What every function does, for the options on which Sheaf has no variants. */
    private static final Map<String, String> BEHAVIOURS = Map.of(
            "overflow", "ERROR",
            "on_domain_error", "ERROR",
            "on_division_by_zero", "ERROR",
            "on_log_zero", "ERROR",
            "rounding", "TIE_TO_EVEN",
            "division_type", "TRUNCATE",
            "case_sensitivity", "CASE_SENSITIVE",
            "char_set", "UTF8");

    /** {@code bareValues} are the arguments as older producers write them. */
    static Invocation of(
            ExpressionReader expressions,
            int anchor,
            List<FunctionArgument> arguments,
            List<Expression> bareValues,
            List<FunctionOption> options) {
        FunctionName function = expressions.relations().reader().plan().function(anchor);
        var keywords = new ArrayList<String>();
        var values = new ArrayList<>(arguments.isEmpty() ? bareValues : List.of());
        for (FunctionArgument argument : arguments) {
            switch (argument.getArgTypeCase()) {
                case VALUE -> values.add(argument.getValue());
                case ENUM -> keywords.add(argument.getEnum().toUpperCase(Locale.ROOT));
                default -> throw PlanErrors.unsupported("type argument of the function " + function.signature());
            }
        }
        var chosen = new HashMap<String, String>();
        for (FunctionOption option : options) {
            String name = option.getName().toLowerCase(Locale.ROOT);
            chosen.put(name, choose(function, name, option.getPreferenceList()));
        }
        return new Invocation(function, keywords, values, chosen);
    }

    private static String choose(FunctionName function, String option, List<String> preferences) {
        List<String> variants = StandardFunction.named(function.name()).stream()
                .flatMap(each -> Stream.ofNullable(each.options().get(option)))
                .toList();
        return preferences.stream()
                .map(preference -> preference.toUpperCase(Locale.ROOT))
                .filter(value -> variants.isEmpty() ? value.equals(BEHAVIOURS.get(option)) : variants.contains(value))
                .findFirst()
                .orElseThrow(() -> PlanErrors.unsupported(
                        "option " + option + " = " + preferences + " of the function " + function.signature()));
    }

    /** The name by which the standard extensions would know it. One of Sheaf's own has none. */
    String standardName() {
        return function.isSheafs() ? "" : function.name();
    }

    /**
     * What Sheaf calls it, which for a name outside the standard is that name. A keyword must choose a variant, as
     * SAMPLE does for {@code std_dev}.
     */
    String sheafName() {
        List<StandardFunction> variants = StandardFunction.named(standardName());
        if (variants.isEmpty() && keywords.isEmpty()) {
            return function.name();
        }
        return variants.stream()
                .filter(variant -> variant.options().values().containsAll(keywords))
                .filter(variant -> variant.options().entrySet().stream()
                        .allMatch(each -> each.getValue().equals(options.getOrDefault(each.getKey(), each.getValue()))))
                .findFirst()
                .orElseThrow(this::unsupported)
                .sheafName();
    }

    Expression value(int position, int count) {
        if (values.size() != count) {
            throw PlanErrors.invalid(
                    "the function " + function.signature() + " takes " + count + " values, not " + values.size());
        }
        return values.get(position);
    }

    SheafException unsupported() {
        return PlanErrors.unsupported(
                "function " + function.signature() + (keywords.isEmpty() ? "" : " of " + keywords));
    }

    /** Looks the call up among Sheaf's functions. A failure names the function as the plan does. */
    <T> T resolving(Supplier<T> lookup) {
        try {
            return lookup.get();
        } catch (SheafException e) {
            throw new SheafException(
                    e.kind(), "In the Substrait function " + function.signature() + ": " + e.getMessage(), e);
        }
    }
}
