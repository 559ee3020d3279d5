package dev.sheaf.exec.function.scalar;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What an overload takes in one place. {@code coercion} gives the type to cast an argument to, or null to refuse it. */
public record Parameter(String label, Function<Argument, @Nullable DataType> coercion) {
    /** Any value, as its text. */
    public static final Parameter ANY_AS_TEXT = new Parameter("any", _ -> DataType.VARCHAR);

    /** A BLOB, or whatever coerces to VARCHAR. */
    public static final Parameter BYTES = new Parameter(
            "bytes",
            argument -> argument.type().equals(DataType.BLOB)
                    ? DataType.BLOB
                    : of(DataType.VARCHAR).coercion().apply(argument));

    public static final Parameter NUMBER = family("number", DataType::isNumeric, DataType.DOUBLE);

    public static final Parameter ANY_INTEGER = family("integer", DataType::isInteger, DataType.INTEGER);

    /** A date, or a timestamp of any kind. */
    public static final Parameter POINT = family("point", Timeline::isPoint, DataType.TIMESTAMP);

    /** A timestamp of any kind. A date becomes its midnight. */
    public static final Parameter ANY_TIMESTAMP = new Parameter("timestamp", argument -> {
        DataType type = POINT.coercion().apply(argument);
        return DataType.DATE.equals(type) ? DataType.TIMESTAMP : type;
    });

    /** One type, and whatever coerces to it. */
    public static Parameter of(DataType type) {
        return new Parameter(type.toString(), argument -> Coercions.isImplicit(argument, type) ? type : null);
    }

    /** Each of several types as it is. A bare NULL or a text constant becomes {@code untyped}, unless that loses its offset. */
    public static Parameter family(String label, Predicate<DataType> isMember, DataType untyped) {
        return new Parameter(label, argument -> {
            if (isMember.test(argument.type())) {
                return argument.type();
            }
            if (isMember.test(DataType.TIMESTAMPTZ) && Coercions.namesInstant(argument)) {
                return DataType.TIMESTAMPTZ;
            }
            return Coercions.isUntyped(argument) ? untyped : null;
        });
    }
}
