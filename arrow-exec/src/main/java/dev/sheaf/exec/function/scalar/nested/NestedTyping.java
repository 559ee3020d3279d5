package dev.sheaf.exec.function.scalar.nested;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters and signatures that the functions of lists and maps share. */
final class NestedTyping {
    static final Parameter LIST = nested("list", TypeKind.LIST, DataType.list(DataType.NULL));
    static final Parameter MAP = nested("map", TypeKind.MAP, DataType.map(DataType.NULL, DataType.NULL));

    /** What a parameter is in a call whose lists and values must meet in one element type. */
    enum Role {
        LIST,
        VALUE
    }

    private NestedTyping() {}

    /** Unlike other parameters it refuses text constants, which belong to the text functions of the same names. */
    private static Parameter nested(String label, TypeKind kind, DataType ofBareNull) {
        return new Parameter(label, argument -> {
            DataType type = argument.type();
            return type.kind() == kind ? type : type.kind() == TypeKind.NULL ? ofBareNull : null;
        });
    }

    static DataType elementOfFirst(List<Argument> arguments) {
        return arguments.getFirst().type().element();
    }

    /** Takes exactly these parameters. {@code result} is given the common element type. */
    static Typing meeting(String resultLabel, UnaryOperator<DataType> result, Role... roles) {
        String labels =
                Stream.of(roles).map(role -> role == Role.LIST ? "list" : "any").collect(Collectors.joining(", "));
        return new Typing(
                labels,
                resultLabel,
                arguments -> arguments.size() == roles.length ? meet(arguments, List.of(roles), result) : null);
    }

    /** Takes any number of parameters in one role, and gives a list of their common element type. */
    static Typing anyNumberOf(Role role) {
        return new Typing(
                role == Role.LIST ? "list, ..." : "any, ...",
                "list",
                arguments -> meet(arguments, Collections.nCopies(arguments.size(), role), DataType::list));
    }

    private static @Nullable Signature meet(
            List<Argument> arguments, List<Role> roles, UnaryOperator<DataType> result) {
        var elements = new ArrayList<Argument>();
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            DataType list = LIST.coercion().apply(argument);
            if (roles.get(i) == Role.VALUE) {
                elements.add(argument);
            } else if (list != null) {
                elements.add(Argument.of(list.element()));
            } else {
                return null;
            }
        }
        DataType element = Coercions.common(elements);
        if (element == null) {
            return null;
        }
        List<DataType> parameters = roles.stream()
                .map(role -> role == Role.LIST ? DataType.list(element) : element)
                .toList();
        return new Signature(parameters, result.apply(element));
    }
}
