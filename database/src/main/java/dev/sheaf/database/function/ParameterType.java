package dev.sheaf.database.function;

import dev.sheaf.database.mapping.JavaTypes;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.type.DataType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a user's function takes at one position.
 *
 * @param type null where the class stands for a family of types, as {@link BigDecimal} does
 */
public record ParameterType(Class<?> javaClass, @Nullable DataType type) {
    public static ParameterType of(DataType type) {
        return new ParameterType(Object.class, type);
    }

    public static ParameterType of(Class<?> declared) {
        return new ParameterType(
                JavaTypes.boxedClass(declared), declared.isRecord() ? null : JavaTypes.ofDeclaration(declared));
    }

    /** The type that the argument is cast to, or null if it does not fit. */
    @Nullable
    DataType typeFor(Argument argument) {
        DataType own = argument.type();
        if (type != null) {
            boolean hasNanos = javaClass == LocalDateTime.class && own.equals(DataType.TIMESTAMP_NS);
            boolean spellsUuid = javaClass == UUID.class && own.equals(DataType.VARCHAR);
            return hasNanos ? own : spellsUuid || Coercions.isImplicit(argument, type) ? type : null;
        }
        if (javaClass == Object.class || own.equals(DataType.NULL)) {
            return own;
        }
        if (javaClass == BigDecimal.class) {
            return Coercions.asDecimal(argument);
        }
        boolean fits = switch (own.kind()) {
            case LIST -> javaClass == List.class;
            case MAP -> javaClass == Map.class;
            case STRUCT -> javaClass == Map.class || javaClass.isRecord();
            default -> false;
        };
        return fits ? own : null;
    }
}
