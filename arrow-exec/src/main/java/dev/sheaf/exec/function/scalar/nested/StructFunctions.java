package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes structs and takes them apart. Field names are text constants, which the result's type is made from. */
public final class StructFunctions {
    public static final Overload EXTRACT = function("struct_extract", "The field of that name: `s.name`.")
            .typed(new Typing("struct, name", "field", StructFunctions::typeOfField))
            .neverFails()
            .kernelWith(StructFunctions::extract);

    private StructFunctions() {}

    public static List<Overload> functions() {
        return List.of(
                function("named_struct", "The struct of the names and values: `{'name': value}`.")
                        .typed(new Typing("name, any, ...", "struct", StructFunctions::typeOfStruct))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(NestedRow.building(StructFunctions::pack)),
                EXTRACT);
    }

    /** The position of the field that a call of {@link #EXTRACT} takes. */
    public static int fieldOf(CallSite call) {
        return field(call.type(0), Objects.requireNonNull(call.constant(1)).asText());
    }

    private static int field(DataType struct, String name) {
        int field = struct.indexOf(name);
        if (field < 0) {
            List<String> names = struct.children().stream().map(Field::name).toList();
            throw new SheafException(
                    ErrorKind.NAME, "Unknown field \"" + name + "\" in " + struct + Suggestions.hint(name, names));
        }
        return field;
    }

    private static String name(Argument argument) {
        Scalar name = argument.constant();
        if (name == null || name.isNull()) {
            throw new SheafException(ErrorKind.INVALID, "The name of a struct's field must be a text constant");
        }
        return name.asText();
    }

    private static @Nullable Signature typeOfField(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        if (types.size() != 2
                || types.getFirst().kind() != TypeKind.STRUCT
                || types.getLast().kind() != TypeKind.VARCHAR) {
            return null;
        }
        DataType struct = types.getFirst();
        return new Signature(types, struct.child(field(struct, name(arguments.getLast()))));
    }

    private static @Nullable Signature typeOfStruct(List<Argument> arguments) {
        var fields = new ArrayList<Field>();
        for (int i = 0; i < arguments.size(); i += 2) {
            if (i + 1 == arguments.size() || arguments.get(i).type().kind() != TypeKind.VARCHAR) {
                return null;
            }
            fields.add(new Field(name(arguments.get(i)), arguments.get(i + 1).type()));
        }
        return new Signature(arguments.stream().map(Argument::type).toList(), DataType.struct(fields));
    }

    private static void pack(NestedRow row) {
        for (int value = 1; value < row.argumentCount(); value += 2) {
            row.add(value);
        }
    }

    private static Kernel extract(CallSite call, MemoryReservation memory) {
        int position = fieldOf(call) + 1;
        return NestedRow.each(row -> {
                    NestedReader fields = row.elements(0);
                    row.setIf(fields.advance(position), fields);
                })
                .create(call, memory);
    }
}
