package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an ENUM or collated text meets other values. */
final class TextTypes {
    private TextTypes() {}

    /** An ENUM stays one beside itself and its labels, and otherwise counts as text. */
    static @Nullable DataType common(List<Argument> arguments) {
        for (Argument argument : arguments) {
            if (argument.type().kind() == TypeKind.ENUM) {
                if (arguments.stream().allMatch(each -> belongsTo(each, argument.type()))) {
                    return argument.type();
                }
                break;
            }
        }
        DataType common =
                Coercions.common(arguments.stream().map(TextTypes::asPlainText).toList());
        return DataType.VARCHAR.equals(common) ? collated(arguments) : common;
    }

    private static boolean belongsTo(Argument argument, DataType type) {
        Scalar constant = argument.constant();
        return argument.type().equals(type)
                || argument.type().equals(DataType.NULL)
                || (constant != null && argument.type().equals(DataType.VARCHAR) && Casts.converts(constant, type));
    }

    private static Argument asPlainText(Argument argument) {
        return argument.type().detail() == null ? argument : Argument.of(DataType.VARCHAR);
    }

    /** A constant has a collation only by COLLATE, so that decides before any column's. Null if two are at odds. */
    private static @Nullable DataType collated(List<Argument> arguments) {
        List<Argument> collated = arguments.stream()
                .filter(each -> each.type().collation() != null)
                .toList();
        boolean isStated = collated.stream().anyMatch(each -> each.constant() != null);
        List<DataType> types = collated.stream()
                .filter(each -> !isStated || each.constant() != null)
                .map(Argument::type)
                .distinct()
                .toList();
        if (types.isEmpty()) {
            return DataType.VARCHAR;
        }
        return types.size() == 1 ? types.getFirst() : null;
    }
}
