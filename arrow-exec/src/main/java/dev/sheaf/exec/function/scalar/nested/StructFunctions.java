package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.name.Suggestions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes structs and takes them apart. Field names are text constants, which the result's type is made from. */
public final class StructFunctions {
    public static final Overload EXTRACT = function("struct_extract", "The field of that name: `s.name`.")
            .alias("get_field")
            .typed(new Typing("struct, name", "field", StructFunctions::typeOfField))
            .neverFails()
            .kernelFor(call -> extract(fieldOf(call)));

    private static final Parameter STRUCT =
            new Parameter("struct", argument -> argument.type().kind() == TypeKind.STRUCT ? argument.type() : null);

    private StructFunctions() {}

    public static List<Overload> functions() {
        return List.of(
                function("named_struct", "The struct of the names and values: `{'name': value}`.")
                        .typed(new Typing("name, any, ...", "struct", StructFunctions::typeOfStruct))
                        .neverFails()
                        .seesNulls()
                        .kernel(StructFunctions::pack),
                EXTRACT,
                function("struct_extract_at", "The field at a position, from 1: `s[i]`.")
                        .typed(new Typing("struct, position", "field", StructFunctions::typeOfPosition))
                        .neverFails()
                        .kernelFor(call -> extract(fieldOf(call))),
                merging("struct_concat", "The fields of all the structs.", false),
                merging("struct_insert", "The struct with more fields: `struct_insert(s, name := value)`.", false),
                merging("struct_update", "The same, replacing the fields that it has already.", true),
                function("struct_values", "The fields as a row value, without their names.")
                        .takes(STRUCT)
                        .returns("struct", structs -> unnamed(structs.getFirst().type()))
                        .neverFails()
                        .kernel((structs, rows, result) -> result.borrow(structs[0], rows)),
                function("struct_keys", "The names of the fields.")
                        .takes(STRUCT)
                        .returns(DataType.list(DataType.VARCHAR))
                        .neverFails()
                        .kernelFor(call -> names(call.type(0), call.result())));
    }

    /** The position of the field that a call of {@link #EXTRACT} or of {@code struct_extract_at} takes, from zero. */
    public static int fieldOf(CallSite call) {
        Scalar key = Objects.requireNonNull(call.constant(1));
        return key.type().isInteger() ? (int) key.low() - 1 : field(call.type(0), key.asText());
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

    private static @Nullable Signature typeOfPosition(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        if (types.size() != 2
                || types.getFirst().kind() != TypeKind.STRUCT
                || !types.getLast().isInteger()) {
            return null;
        }
        int fields = types.getFirst().children().size();
        Scalar position = arguments.getLast().constant();
        if (position == null || position.isNull() || position.low() < 1 || position.low() > fields) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The position of a field of " + types.getFirst() + " must be a constant from 1 to " + fields);
        }
        return new Signature(types, types.getFirst().child((int) position.low() - 1));
    }

    /** The fields of a NULL struct count as NULL. */
    private static Overload merging(String name, String description, boolean replaces) {
        return function(name, description)
                .takes(STRUCT)
                .repeated()
                .returns("struct", structs -> merged(name, structs, replaces))
                .neverFails()
                .seesNulls()
                .kernelFor(StructFunctions::merge);
    }

    private static DataType merged(String function, List<Argument> structs, boolean replaces) {
        var fields = new ArrayList<>(structs.getFirst().type().children());
        for (Argument struct : structs.subList(1, structs.size())) {
            DataType known = DataType.struct(fields);
            for (Field field : struct.type().children()) {
                int index = known.indexOf(field.name());
                if (index < 0) {
                    fields.add(field);
                } else if (replaces) {
                    fields.set(index, new Field(fields.get(index).name(), field.type()));
                } else {
                    throw new SheafException(
                            ErrorKind.INVALID, function + " would give two fields named " + field.name());
                }
            }
        }
        return DataType.struct(fields);
    }

    /** Each field comes from the last struct that has its name. */
    private static Kernel merge(CallSite call) {
        int width = call.result().children().size();
        var structOf = new int[width];
        var fieldOf = new int[width];
        for (int struct = 0; struct < call.arguments().size(); struct++) {
            List<Field> fields = call.type(struct).children();
            for (int field = 0; field < fields.size(); field++) {
                int target = call.result().indexOf(fields.get(field).name());
                structOf[target] = struct;
                fieldOf[target] = field;
            }
        }
        return (structs, rows, result) -> {
            for (int field = 0; field < width; field++) {
                borrowField(structs[structOf[field]], fieldOf[field], rows, ((StructVector) result).field(field));
            }
        };
    }

    private static DataType unnamed(DataType struct) {
        return DataType.row(struct.children().stream().map(Field::type).toList());
    }

    private static Kernel names(DataType struct, DataType result) {
        var names = new ConstantVector(NestedWriter.scalar(
                result,
                struct.children().stream()
                        .map(field -> Scalar.ofText(field.name()))
                        .toList()));
        return (_, rows, lists) -> lists.borrow(names, rows);
    }

    private static void pack(FlatVector[] arguments, Selection rows, FlatVector result) {
        var structs = (StructVector) result;
        for (int field = 0; field < structs.width(); field++) {
            structs.field(field).borrow(arguments[2 * field + 1], rows);
        }
    }

    private static Kernel extract(int field) {
        return (structs, rows, result) -> result.borrow(((StructVector) structs[0]).field(field), rows);
    }

    private static void borrowField(FlatVector structs, int field, Selection rows, FlatVector target) {
        target.borrow(((StructVector) structs).field(field), rows);
        for (int i = 0; structs.mayHaveNulls() && i < rows.count(); i++) {
            if (structs.isNull(rows.rows()[i])) {
                target.setNull(rows.rows()[i]);
            }
        }
    }
}
