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

    static final Typing TWO_LISTS = meeting("list", DataType::list, Role.LIST, Role.LIST);
    static final Typing LIST_AND_VALUE = meeting("list", DataType::list, Role.LIST, Role.VALUE);

    /** What a parameter is in a call whose lists and values must meet in one element type. */
    enum Role {
        LIST("list"),
        VALUE("any"),
        /** A count or a position, which takes no part in the meeting. */
        NUMBER("BIGINT");

        private final String label;

        Role(String label) {
            this.label = label;
        }
    }

    private NestedTyping() {}

    /** Unlike other parameters it refuses text constants, which belong to the text functions of the same names. */
    private static Parameter nested(String label, TypeKind kind, DataType ofBareNull) {
        return new Parameter(label, argument -> {
            DataType type = argument.type();
            return type.kind() == kind ? type : type.kind() == TypeKind.NULL ? ofBareNull : null;
        });
    }

    /** A list that is cast to one of that element type, if its elements coerce to it. */
    static Parameter listOf(DataType element) {
        return new Parameter(element + "[]", argument -> {
            DataType list = LIST.coercion().apply(argument);
            return list != null && Coercions.isImplicit(Argument.of(list.element()), element)
                    ? DataType.list(element)
                    : null;
        });
    }

    static DataType elementOfFirst(List<Argument> arguments) {
        return arguments.getFirst().type().element();
    }

    /** Takes exactly these parameters. {@code result} is given the common element type. */
    static Typing meeting(String resultLabel, UnaryOperator<DataType> result, Role... roles) {
        String labels = Stream.of(roles).map(role -> role.label).collect(Collectors.joining(", "));
        return new Typing(
                labels,
                resultLabel,
                arguments -> arguments.size() == roles.length ? meet(arguments, List.of(roles), result) : null);
    }

    /** Takes any number of parameters in one role, and gives a list of their common element type. */
    static Typing anyNumberOf(Role role) {
        return new Typing(
                role.label + ", ...",
                "list",
                arguments -> meet(arguments, Collections.nCopies(arguments.size(), role), DataType::list));
    }

    private static @Nullable Signature meet(
            List<Argument> arguments, List<Role> roles, UnaryOperator<DataType> result) {
        var elements = new ArrayList<Argument>();
        for (int i = 0; i < arguments.size(); i++) {
            Argument argument = arguments.get(i);
            DataType list = LIST.coercion().apply(argument);
            if (roles.get(i) == Role.NUMBER) {
                if (!Coercions.isImplicit(argument, DataType.BIGINT)) {
                    return null;
                }
            } else if (roles.get(i) == Role.VALUE) {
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
                .map(role -> switch (role) {
                    case LIST -> DataType.list(element);
                    case VALUE -> element;
                    case NUMBER -> DataType.BIGINT;
                })
                .toList();
        return new Signature(parameters, result.apply(element));
    }
}
