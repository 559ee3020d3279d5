package dev.sheaf.substrait.read;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.cast.ZonedCast;
import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Choices;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Predicates;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.substrait.mapping.DateComponent;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.mapping.StandardComparisons;
import io.substrait.proto.Expression;
import io.substrait.proto.Type;
import java.util.List;
import java.util.Optional;

/** Reads a call of a scalar function. The standard ones that are not just renamed are built from their definitions. */
record ScalarCallReader(ExpressionReader expressions, Invocation call) {
    private static final long MILLIS_PER_SECOND = 1000;
    private static final long MICROS_PER_MILLI = 1000;

    @SuppressWarnings("deprecation") // Older producers write args.
    static Expr read(ExpressionReader expressions, Expression.ScalarFunction function) {
        Invocation call = Invocation.of(
                expressions,
                function.getFunctionReference(),
                function.getArgumentsList(),
                function.getArgsList(),
                function.getOptionsList());
        Type declared = function.getOutputType();
        var reader = new ScalarCallReader(expressions, call);
        ZonedCast cast = ZonedCast.named(call.function().name());
        Expr value = cast == null ? reader.read() : reader.castInZone(cast, ProtoTypes.read(declared));
        return call.resolving(() -> ExpressionReader.asDeclared(
                call.standardName().equals("power") ? expressions.exactIfBigint(value, declared) : value, declared));
    }

    private Expr read() {
        Optional<Comparison> comparison = StandardComparisons.ofFunction(call.standardName());
        if (comparison.isPresent()) {
            return Predicates.compare(comparison.get(), value(0, 2), value(1, 2));
        }
        return switch (call.standardName()) {
            case "and" -> Predicates.and(values());
            case "or" -> Predicates.or(values());
            case "not" -> Predicates.not(value(0, 1));
            case "and_not" -> Predicates.and(List.of(value(0, 2), Predicates.not(value(1, 2))));
            case "xor" -> Predicates.compare(Comparison.NOT_EQUAL, truth(0), truth(1));
            case "is_null" -> Exprs.isNull(value(0, 1));
            case "is_not_null" -> Exprs.not(Exprs.isNull(value(0, 1)));
            case "is_true" -> Predicates.is(value(0, 1), true);
            case "is_false" -> Predicates.is(value(0, 1), false);
            case "is_not_true" -> Exprs.not(Predicates.is(value(0, 1), true));
            case "is_not_false" -> Exprs.not(Predicates.is(value(0, 1), false));
            case "between" -> Predicates.between(() -> value(0, 3), value(1, 3), value(2, 3));
            case "nullif" -> Choices.nullIf(() -> value(0, 2), value(1, 2));
            case "coalesce" -> Choices.coalesce(someValues());
            case "least", "greatest" ->
                Exprs.when(
                        Exprs.not(Exprs.or(
                                someValues().stream().map(Exprs::isNull).toList())),
                        sheaf(call.standardName(), values()));
            case "concat" -> concat();
            case "like", "ilike" -> sheaf(call.sheafName(), withoutNullEscape(values()));
            case "logb" -> sheaf("log", List.of(value(1, 2), value(0, 2)));
            case "regexp_replace" -> sheaf("regexp_replace", List.of(value(0, 3), value(1, 3), value(2, 3), text("g")));
            case "extract" -> extract();
            case "sign" -> sign();
            case "assume_timezone" -> inZone(false);
            case "local_timestamp" -> inZone(true);
            default -> sheaf(call.sheafName(), values());
        };
    }

    private Expr castInZone(ZonedCast cast, DataType type) {
        if (!(value(1, 2) instanceof Expr.Literal(Scalar zone)
                && zone.type().equals(DataType.VARCHAR)
                && !zone.isNull())) {
            throw call.unsupported();
        }
        Expr operand = value(0, 2);
        return SessionZone.within(
                ZoneNames.named(zone.asText()),
                () -> cast.lenient() ? Conversions.tryCast(operand, type) : Conversions.cast(operand, type));
    }

    private Expr value(int position, int count) {
        return expressions.read(call.value(position, count));
    }

    private Expr truth(int position) {
        return expressions.condition(call.value(position, 2));
    }

    private List<Expr> values() {
        return expressions.read(call.values());
    }

    private List<Expr> someValues() {
        return call.values().isEmpty() ? List.of(value(0, 1)) : values();
    }

    private Expr sheaf(String name, List<Expr> arguments) {
        if (!expressions.calls().isScalar(name)) {
            throw call.unsupported();
        }
        return call.resolving(() -> expressions.calls().scalar(name, arguments));
    }

    private static Expr text(String text) {
        return new Expr.Literal(Scalar.ofText(text));
    }

    private Expr concat() {
        String name = call.sheafName();
        return name.equals("||")
                ? someValues().stream()
                        .reduce((left, right) -> sheaf(name, List.of(left, right)))
                        .orElseThrow()
                : sheaf(name, values());
    }

    /** The standard sign of a float keeps NaN and the sign of a zero. */
    private Expr sign() {
        Expr sign = sheaf("sign", values());
        if (!value(0, 1).type().isFloating()) {
            return sign;
        }
        Expr isKept = Exprs.or(
                List.of(sheaf("isnan", values()), Predicates.compare(Comparison.EQUAL, value(0, 1), Exprs.bigint(0))));
        return Choices.caseWhen(List.of(new Choices.Branch(isKept, value(0, 1))), sign);
    }

    /** Sheaf's one function goes either way, by the type of its argument. */
    private Expr inZone(boolean fromInstant) {
        Expr time = value(0, 2);
        if (time.type().equals(DataType.TIMESTAMPTZ) != fromInstant) {
            throw call.unsupported();
        }
        return sheaf("timezone", List.of(value(1, 2), time));
    }

    /** DataFusion writes NULL for the escape of a LIKE that has none. */
    private static List<Expr> withoutNullEscape(List<Expr> arguments) {
        return arguments.size() == 3 && arguments.getLast() instanceof Expr.Literal(Scalar escape) && escape.isNull()
                ? arguments.subList(0, 2)
                : arguments;
    }

    /** The keywords are the component and perhaps its indexing. A second value is the zone of an instant. */
    private Expr extract() {
        List<String> keywords = call.keywords();
        if (keywords.isEmpty()) {
            throw call.unsupported();
        }
        if (keywords.getFirst().equals("UNIX_TIME")) {
            return sheaf("floor", List.of(sheaf("epoch", someValues().subList(0, 1))));
        }
        Expr source = call.values().size() == 2 ? sheaf("timezone", values().reversed()) : value(0, 1);
        Expr part = switch (keywords.getFirst()) {
            case "MILLISECOND" -> remainder("millisecond", source, MILLIS_PER_SECOND);
            case "MICROSECOND" -> remainder("microsecond", source, MICROS_PER_MILLI);
            case "SUBSECOND" -> remainder("microsecond", source, MILLIS_PER_SECOND * MICROS_PER_MILLI);
            case "SUNDAY_DAY_OF_WEEK" -> sheaf("+", List.of(sheaf("dow", List.of(source)), Exprs.bigint(1)));
            default ->
                sheaf(
                        DateComponent.named(keywords.getFirst())
                                .orElseThrow(call::unsupported)
                                .field(),
                        List.of(source));
        };
        return keywords.contains("ZERO") ? sheaf("-", List.of(part, Exprs.bigint(1))) : part;
    }

    private Expr remainder(String field, Expr source, long modulus) {
        return sheaf("%", List.of(sheaf(field, List.of(source)), Exprs.bigint(modulus)));
    }
}
