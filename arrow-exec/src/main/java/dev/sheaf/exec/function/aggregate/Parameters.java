package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.Set;

/** Tests that several aggregates make of their arguments. A bare NULL passes for any type. */
final class Parameters {
    private static final int MAX_COUNT = 1_000_000;

    private Parameters() {}

    /** The signature of a call that ends in how many values it wants, and gives a list of its first argument. */
    static Signature withCount(String function, List<Argument> arguments) {
        var _ = count(function, arguments);
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        return new Signature(types, DataType.list(types.getFirst()));
    }

    static int count(String function, List<Argument> arguments) {
        Scalar count = arguments.getLast().constant();
        if (count == null
                || count.isNull()
                || !count.type().isInteger()
                || count.low() < 1
                || count.low() > MAX_COUNT) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The last argument of " + function + " must be a constant integer from 1 to " + MAX_COUNT);
        }
        return (int) count.low();
    }

    static boolean isOneBoolean(List<Argument> arguments) {
        return arguments.size() == 1
                && Set.of(TypeKind.BOOLEAN, TypeKind.NULL)
                        .contains(arguments.getFirst().type().kind());
    }

    static boolean isNumeric(DataType type) {
        return type.isNumeric() || type.kind() == TypeKind.NULL;
    }
}
