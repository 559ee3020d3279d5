package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The conversions that happen without a CAST, as {@code docs/reference/types.md} tabulates them.
 *
 * <p>A common decimal type keeps every fractional digit. Where that would take more than 38 digits, a value that does
 * not fit is an error: DECIMAL(38,0) and DECIMAL(3,2) meet in DECIMAL(38,2).
 */
public final class Coercions {
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)");

    /** Each widens to those after it. Nanoseconds come last, so that no comparison drops them. */
    private static final List<DataType> POINTS_IN_TIME =
            List.of(DataType.DATE, DataType.TIMESTAMP, DataType.TIMESTAMPTZ, DataType.TIMESTAMP_NS);

    private static final List<DataType> INTEGERS =
            List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INTEGER, DataType.BIGINT);

    private Coercions() {}

    /** The type in which the arguments are compared or chosen between, or null if there is none. */
    public static @Nullable DataType common(List<Argument> arguments) {
        for (Argument argument : arguments) {
            if (argument.type().detail() != null) {
                return TextTypes.common(arguments);
            }
        }
        List<DataType> types = arguments.stream()
                .filter(argument -> !isUntyped(argument))
                .map(Argument::type)
                .distinct()
                .toList();
        if (types.isEmpty()) {
            return arguments.stream().anyMatch(Coercions::isTextConstant) ? DataType.VARCHAR : DataType.NULL;
        }
        if (types.stream().allMatch(DataType::isNumeric)) {
            return commonNumber(arguments.stream()
                    .map(Coercions::readNumber)
                    .filter(argument -> argument.type().isNumeric())
                    .toList());
        }
        if (POINTS_IN_TIME.containsAll(types)) {
            if (types.contains(DataType.TIMESTAMPTZ) && arguments.stream().allMatch(Coercions::yieldsToInstant)) {
                return DataType.TIMESTAMPTZ;
            }
            return Collections.max(types, Comparator.comparingInt(POINTS_IN_TIME::indexOf));
        }
        if (types.size() == 2
                && types.contains(DataType.VARCHAR)
                && (types.contains(DataType.UUID) || types.contains(DataType.JSON))) {
            return DataType.VARCHAR;
        }
        DataType common = types.getFirst();
        for (int i = 1; i < types.size() && common != null; i++) {
            common = NestedTypes.common(common, types.get(i));
        }
        return common;
    }

    /** A parameter that knows its offset from UTC gives up its nanoseconds sooner than its instant. */
    private static boolean yieldsToInstant(Argument point) {
        Scalar constant = point.constant();
        return !point.type().equals(DataType.TIMESTAMP_NS) || (constant != null && constant.utcOffset() != null);
    }

    /** Whether the argument may stand where {@code target} is wanted. */
    public static boolean isImplicit(Argument argument, DataType target) {
        if (isUntyped(argument) && !target.isInteger()) {
            return true;
        }
        Scalar constant = readNumber(argument).constant();
        if (constant != null && constant.type().isInteger() && target.isInteger()) {
            return ExactNumbers.fitsInteger(constant.low(), target);
        }
        DataType common = common(List.of(argument, Argument.of(target)));
        return common != null && target.uncollated().equals(common.uncollated());
    }

    /** Whether the argument takes its type from its surroundings, as a bare NULL and a text constant do. */
    public static boolean isUntyped(Argument argument) {
        return argument.type().kind() == TypeKind.NULL || isTextConstant(argument);
    }

    /**
     * The decimal type of an integer or a decimal, or null for any other argument. An integer constant counts with its
     * own digits only, so that {@code 1 - discount} stays narrow.
     */
    public static @Nullable DataType asDecimal(Argument argument) {
        Argument number = readNumber(argument);
        Scalar constant = number.constant();
        if (constant != null && number.type().isInteger()) {
            return DataType.decimal(constant.asDecimal().precision(), 0);
        }
        return ExactNumbers.isExact(number.type()) ? ExactNumbers.decimalType(number.type()) : null;
    }

    /** Whether the argument is a text constant with an offset or a zone, which only a TIMESTAMPTZ would heed. */
    public static boolean namesInstant(Argument argument) {
        Scalar constant = argument.constant();
        return constant != null
                && isTextConstant(argument)
                && !constant.isNull()
                && TimestampParser.namesInstant(constant);
    }

    /** As {@link #common}, for the arguments of a function that takes any timestamp. */
    public static @Nullable DataType commonPoint(List<Argument> arguments) {
        return common(arguments.stream()
                .map(argument -> namesInstant(argument) ? Argument.of(DataType.TIMESTAMPTZ) : argument)
                .toList());
    }

    private static boolean isTextConstant(Argument argument) {
        return argument.constant() != null && argument.type().kind() == TypeKind.VARCHAR;
    }

    /** Gives text that spells a number that number's own type, lest {@code price = '19.995'} round it. */
    private static Argument readNumber(Argument argument) {
        Scalar constant = argument.constant();
        if (constant == null || !isTextConstant(argument)) {
            return argument;
        }
        String text = constant.asText().strip();
        if (text.length() > TextLength.MAX_NUMBER_CHARACTERS
                || !PLAIN_NUMBER.matcher(text).matches()) {
            return argument;
        }
        var value = new BigDecimal(text);
        int precision = Math.max(value.precision(), value.scale());
        if (precision > DataType.MAX_PRECISION) {
            return Argument.of(DataType.DOUBLE);
        }
        DataType type = DataType.decimal(precision, value.scale());
        if (value.scale() == 0 && value.unscaledValue().bitLength() < Long.SIZE) {
            type = ExactNumbers.fitsInteger(value.longValue(), DataType.INTEGER) ? DataType.INTEGER : DataType.BIGINT;
        }
        return Argument.of(Scalar.ofUnscaled(type, value.unscaledValue()));
    }

    private static DataType commonNumber(List<Argument> numbers) {
        List<DataType> types = numbers.stream().map(Argument::type).toList();
        if (types.stream().anyMatch(DataType::isFloating)) {
            return numbers.stream().allMatch(Coercions::fitsReal) ? DataType.REAL : DataType.DOUBLE;
        }
        if (INTEGERS.containsAll(types)) {
            return Collections.max(types, Comparator.comparingInt(INTEGERS::indexOf));
        }
        int wholeDigits = 0;
        int scale = 0;
        for (Argument number : numbers) {
            DataType type = Objects.requireNonNull(asDecimal(number));
            wholeDigits = Math.max(wholeDigits, ExactNumbers.wholeDigits(type));
            scale = Math.max(scale, type.scale());
        }
        return ExactNumbers.cappedDecimal(wholeDigits, scale);
    }

    /** A constant fits if the nearest REAL prints as the same number, so that {@code real_column = 1.1} can hold. */
    private static boolean fitsReal(Argument number) {
        Scalar constant = number.constant();
        if (constant != null && ExactNumbers.isExact(number.type())) {
            BigDecimal value = constant.asDecimal();
            return new BigDecimal(Float.toString(value.floatValue())).compareTo(value) == 0;
        }
        return switch (number.type().kind()) {
            case TINYINT, SMALLINT, REAL -> true;
            default -> false;
        };
    }
}
