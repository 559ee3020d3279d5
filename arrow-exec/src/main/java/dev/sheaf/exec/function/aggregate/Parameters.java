package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.Set;

/** Tests that several aggregates make of their arguments. A bare NULL passes for any type. */
final class Parameters {
    private Parameters() {}

    static boolean isOneBoolean(List<Argument> arguments) {
        return arguments.size() == 1
                && Set.of(TypeKind.BOOLEAN, TypeKind.NULL)
                        .contains(arguments.getFirst().type().kind());
    }

    static boolean isNumeric(DataType type) {
        return type.isNumeric() || type.kind() == TypeKind.NULL;
    }
}
