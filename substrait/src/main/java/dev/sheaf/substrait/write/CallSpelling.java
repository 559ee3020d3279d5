package dev.sheaf.substrait.write;

import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.substrait.mapping.DateComponent;
import dev.sheaf.substrait.mapping.Extension;
import dev.sheaf.substrait.mapping.ProtoLiterals;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.mapping.SheafFunction;
import dev.sheaf.substrait.mapping.StandardFunction;
import io.substrait.proto.Expression.Literal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a call of one of Sheaf's functions reads in Substrait: as a standard function if one of that meaning takes these
 * arguments, and otherwise under Sheaf's own extension.
 *
 * <p>Sheaf's {@code substring} counts in BIGINT and the standard one in i32. So {@code substring(s, 1, 2)} is {@code
 * substring:str_i32_i32}, but with a BIGINT column for the length it is Sheaf's {@code substring:str_i64_i64}.
 */
record CallSpelling(Extension extension, String signature, List<Operand> operands, Map<String, String> options) {
    sealed interface Operand {}

    record Keyword(String word) implements Operand {}

    record Value(Expr expr) implements Operand {}

    /** A literal of a type that Sheaf lacks. */
    record Constant(Literal literal) implements Operand {}

    static CallSpelling plain(Extension extension, String signature, List<Expr> arguments) {
        return new CallSpelling(
                extension,
                signature,
                arguments.stream().<Operand>map(Value::new).toList(),
                Map.of());
    }

    static CallSpelling of(SheafFunction.Kind kind, String name, List<Expr> arguments) {
        List<Expr> complete = withDefaults(name, arguments);
        return StandardFunction.standingFor(name).stream()
                .flatMap(function -> function.signatures().stream()
                        .flatMap(signature -> standard(function, signature, complete).stream()))
                .findFirst()
                .or(() -> rearranged(name, arguments))
                .or(() -> extract(name, arguments))
                .orElseGet(() -> plain(Extension.SHEAF, name + ":" + ownSignature(kind, name, arguments), arguments));
    }

    /** The closest that Sheaf's extension declares. A user-defined function has none, and goes by its arguments' types. */
    private static String ownSignature(SheafFunction.Kind kind, String name, List<Expr> arguments) {
        return SheafFunction.all().stream()
                .filter(function -> function.kind() == kind && function.name().equals(name))
                .map(SheafFunction::signature)
                .filter(signature -> {
                    List<String> parameters = parameters(signature, arguments.size());
                    return parameters.size() == arguments.size()
                            && IntStream.range(0, arguments.size())
                                    .allMatch(i -> fits(arguments.get(i), parameters.get(i)));
                })
                .min(Comparator.comparingInt(
                        signature -> Collections.frequency(parameters(signature, arguments.size()), "any")))
                .map(CallSpelling::declared)
                .orElseGet(() -> arguments.stream()
                        .map(argument -> ProtoTypes.shortName(argument.type()))
                        .collect(Collectors.joining("_")));
    }

    private static String declared(String signature) {
        return signature.replaceFirst("[+*]$", "");
    }

    /** The signature's types, with the last repeated to make {@code count} if it may be. */
    private static List<String> parameters(String signature, int count) {
        List<String> types =
                signature.isEmpty() ? List.of() : List.of(declared(signature).split("_", -1));
        boolean stretches =
                signature.endsWith("+") ? count > types.size() : signature.endsWith("*") && count >= types.size() - 1;
        return stretches
                ? IntStream.range(0, count)
                        .mapToObj(i -> types.get(Math.min(i, types.size() - 1)))
                        .toList()
                : types;
    }

    private static boolean fits(Expr argument, String parameter) {
        return parameter.equals("any") || parameter.equals(ProtoTypes.shortName(argument.type()));
    }

    /** The standard functions that take other arguments than Sheaf's, or in another order. */
    private static Optional<CallSpelling> rearranged(String name, List<Expr> arguments) {
        String call = arguments.stream()
                .map(argument -> argument.type().toString())
                .collect(Collectors.joining(", ", name + "(", ")"));
        return Optional.ofNullable(
                switch (call) {
                    case "log(DOUBLE, DOUBLE)" -> plain(Extension.LOGARITHMIC, "logb:fp64_fp64", arguments.reversed());
                    case "timezone(VARCHAR, TIMESTAMP)" ->
                        plain(Extension.DATETIME, "assume_timezone:pts_str", arguments.reversed());
                    case "timezone(VARCHAR, TIMESTAMPTZ)" ->
                        plain(Extension.DATETIME, "local_timestamp:ptstz_str", arguments.reversed());
                    case "median(DOUBLE)" ->
                        new CallSpelling(
                                Extension.ARITHMETIC,
                                "median:req_fp64",
                                List.of(new Keyword("EXACT"), new Value(arguments.getFirst())),
                                Map.of());
                    default -> null;
                });
    }

    /** Adds a last argument that SQL may leave out and the standard function may not. */
    private static List<Expr> withDefaults(String name, List<Expr> arguments) {
        Scalar last = switch (name + "/" + arguments.size()) {
            case "trim/1", "ltrim/1", "rtrim/1", "lpad/2", "rpad/2" -> Scalar.ofText(" ");
            case "string_agg/1", "listagg/1", "group_concat/1" -> Scalar.ofText(",");
            case "round/1" -> Scalar.ofLong(DataType.INTEGER, 0);
            default -> null;
        };
        return last == null
                ? arguments
                : Stream.concat(arguments.stream(), Stream.of(new Expr.Literal(last)))
                        .toList();
    }

    private static Optional<CallSpelling> standard(StandardFunction function, String signature, List<Expr> arguments) {
        List<String> parameters = parameters(signature, arguments.size());
        if (parameters.size() != arguments.size()) {
            return Optional.empty();
        }
        // Only a count or a position may narrow: in a sum, a narrower type would overflow sooner.
        boolean mayNarrow = !function.signatures().contains("i64_i64");
        var operands = new ArrayList<Operand>();
        for (int i = 0; i < arguments.size(); i++) {
            Operand operand = pass(arguments.get(i), parameters.get(i), mayNarrow && i > 0);
            if (operand == null) {
                return Optional.empty();
            }
            operands.add(operand);
        }
        return Optional.of(new CallSpelling(
                function.extension(), function.name() + ":" + declared(signature), operands, function.options()));
    }

    /** The argument as a value of the parameter's type, or null if it is none. */
    private static @Nullable Operand pass(Expr argument, String parameter, boolean mayNarrow) {
        if (fits(argument, parameter)) {
            return new Value(argument);
        }
        if (parameter.equals("i32") && mayNarrow && argument.type().equals(DataType.BIGINT)) {
            return switch (argument) {
                case Expr.Literal(Scalar value)
                when Casts.converts(value, DataType.INTEGER) -> new Value(Conversions.cast(argument, DataType.INTEGER));
                case Expr.Call(Operation.Cast _, List<Expr> source, DataType _)
                when source.getFirst().type().equals(DataType.INTEGER) -> new Value(source.getFirst());
                default -> null;
            };
        }
        return argument instanceof Expr.Literal(Scalar value)
                        && !value.isNull()
                        && value.type().equals(DataType.INTERVAL)
                ? passInterval(value, parameter)
                : null;
    }

    /** The standard functions take an interval of months or one of days, but none of both. */
    private static @Nullable Operand passInterval(Scalar value, String parameter) {
        Interval span = Interval.fromBits(value.high(), value.low());
        Literal.IntervalCompound parts = ProtoLiterals.write(value).getIntervalCompound();
        if (parameter.equals("iday") && span.months() == 0) {
            return new Constant(Literal.newBuilder()
                    .setIntervalDayToSecond(parts.getIntervalDayToSecond())
                    .build());
        }
        if (parameter.equals("iyear") && span.days() == 0 && span.micros() == 0) {
            return new Constant(Literal.newBuilder()
                    .setIntervalYearToMonth(parts.getIntervalYearToMonth())
                    .build());
        }
        return null;
    }

    /** {@code year(x)} and {@code date_part('year', x)} are both {@code extract(YEAR, x)}. */
    private static Optional<CallSpelling> extract(String name, List<Expr> arguments) {
        boolean byField = name.equals("date_part");
        String field = byField && arguments.getFirst() instanceof Expr.Literal(Scalar text)
                ? text.asText().toLowerCase(Locale.ROOT)
                : name;
        return DateComponent.ofField(field)
                // The standard SECOND has no fraction, and date_part's has.
                .filter(component -> !(byField && component == DateComponent.SECOND))
                .flatMap(component -> extract(component, arguments.getLast()));
    }

    private static Optional<CallSpelling> extract(DateComponent component, Expr source) {
        String type = ProtoTypes.shortName(source.type());
        if (!type.equals("pts") && !(type.equals("date") && !component.isOfClock())) {
            return Optional.empty();
        }
        Keyword word = new Keyword(component.name());
        return Optional.of(
                component.isIndexed()
                        ? new CallSpelling(
                                Extension.DATETIME,
                                "extract:req_req_" + type,
                                List.of(word, new Keyword("ONE"), new Value(source)),
                                Map.of())
                        : new CallSpelling(
                                Extension.DATETIME, "extract:req_" + type, List.of(word, new Value(source)), Map.of()));
    }
}
