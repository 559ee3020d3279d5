package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST_AND_VALUE;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.TWO_LISTS;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.anyNumberOf;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.meeting;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BOOLEAN;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.function.scalar.nested.NestedTyping.Role;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that make a list, from values or from other lists. */
public final class ListBuilding {
    /** The most that a function makes of a number, where a slip of the hand can ask for billions. */
    static final int MAX_ELEMENTS = 1 << 24;

    private static final Typing PREPENDED = meeting("list", DataType::list, Role.VALUE, Role.LIST);
    private static final Parameter ANY = new Parameter("any", Argument::type);
    private static final Parameter LIST_OF_LISTS = new Parameter("list", argument -> {
        DataType list = LIST.coercion().apply(argument);
        DataType inner = list == null ? null : LIST.coercion().apply(Argument.of(list.element()));
        return inner == null ? null : DataType.list(inner);
    });

    private ListBuilding() {}

    public static List<Overload> functions() {
        return Stream.concat(joining().stream(), sizing().stream()).toList();
    }

    private static List<Overload> joining() {
        return List.of(
                function("list_value", "The list of the values: `[a, b]`.")
                        .alias("list_pack", "make_array", "make_list", "array_value")
                        .typed(anyNumberOf(Role.VALUE))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::pack)),
                function("list_concat", "Joins the lists that are not NULL.")
                        .alias("list_cat", "array_concat", "array_cat")
                        .typed(anyNumberOf(Role.LIST))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::concatenate)),
                function("list_append", "Adds a value at the end. A NULL list counts as empty.")
                        .alias("array_append", "array_push_back", "list_push_back")
                        .typed(LIST_AND_VALUE)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::append)),
                function("list_prepend", "Adds a value at the start. A NULL list counts as empty.")
                        .alias("array_prepend")
                        .typed(PREPENDED)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(row -> prepend(row, 0, 1))),
                function("array_push_front", "As `list_prepend`, with the list first.")
                        .alias("list_push_front")
                        .typed(LIST_AND_VALUE)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(row -> prepend(row, 1, 0))),
                function("array_push_front", "The same, with the value first.")
                        .alias("list_push_front")
                        .typed(PREPENDED)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(row -> prepend(row, 0, 1))),
                operator("Joins two lists.", TWO_LISTS, ListBuilding::concatenate),
                operator("Adds a value at the end.", LIST_AND_VALUE, ListBuilding::append),
                operator("Adds a value at the start.", PREPENDED, row -> prepend(row, 0, 1)),
                function("flatten", "Joins the lists in a list.")
                        .takes(LIST_OF_LISTS)
                        .returns("list", NestedTyping::elementOfFirst)
                        .neverFails()
                        .kernelWith(building(ListBuilding::flatten)),
                function(
                                "list_zip",
                                "The lists side by side as structs, padded with NULLs, or after `true` cut to the shortest.")
                        .alias("array_zip", "arrays_zip")
                        .typed(new Typing("list, ...[, BOOLEAN]", "list", ListBuilding::typeOfZip))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(ListBuilding::zip)));
    }

    private static List<Overload> sizing() {
        return List.of(
                function("repeat", "The list's elements that many times over.")
                        .takes(new Parameter(
                                "list", argument -> argument.type().kind() == TypeKind.LIST ? argument.type() : null))
                        .takes(BIGINT)
                        .returnsTypeOf(0)
                        .kernelWith(building(ListBuilding::repeatList)),
                function("array_repeat", "A list that has the value that many times.")
                        .alias("list_repeat")
                        .takes(ANY)
                        .takes(BIGINT)
                        .returns(
                                "list",
                                arguments -> DataType.list(arguments.getFirst().type()))
                        .seesNulls()
                        .kernelWith(building(ListBuilding::repeatValue)),
                resizing("Cuts the list to a length, or pads it with NULLs.", Role.LIST, Role.NUMBER),
                resizing("The same, padding with the value.", Role.LIST, Role.NUMBER, Role.VALUE));
    }

    private static Overload operator(String description, Typing typing, Consumer<NestedRow> function) {
        return function("||", description).typed(typing).neverFails().kernelWith(building(function));
    }

    private static Overload resizing(String description, Role... roles) {
        return function("list_resize", description)
                .alias("array_resize")
                .typed(meeting("list", DataType::list, roles))
                .seesNulls()
                .kernelWith(building(ListBuilding::resize));
    }

    private static void pack(NestedRow row) {
        for (int i = 0; i < row.argumentCount(); i++) {
            row.add(i);
        }
    }

    private static void concatenate(NestedRow row) {
        for (int i = 0; i < row.argumentCount(); i++) {
            row.addElements(i);
        }
    }

    private static void append(NestedRow row) {
        row.addElements(0);
        row.add(1);
    }

    private static void prepend(NestedRow row, int value, int list) {
        row.add(value);
        row.addElements(list);
    }

    private static void flatten(NestedRow row) {
        var lists = (ListVector) row.elements(0);
        for (int at = row.start(0); at < row.end(0); at++) {
            if (!lists.isNull(at)) {
                row.output().addAll(row.position(), lists.elements(), lists.starts()[at], lists.lengths()[at]);
            }
        }
    }

    private static @Nullable Signature typeOfZip(List<Argument> arguments) {
        boolean hasFlag = arguments.size() > 1 && arguments.getLast().type().equals(BOOLEAN);
        var parameters = new ArrayList<DataType>();
        var fields = new ArrayList<DataType>();
        for (Argument argument : arguments.subList(0, arguments.size() - (hasFlag ? 1 : 0))) {
            DataType list = LIST.coercion().apply(argument);
            if (list == null) {
                return null;
            }
            parameters.add(list);
            fields.add(list.element());
        }
        if (hasFlag) {
            parameters.add(BOOLEAN);
        }
        return fields.isEmpty() ? null : new Signature(parameters, DataType.list(DataType.row(fields)));
    }

    private static void zip(NestedRow row) {
        var structs = (StructVector) row.output().elements();
        int lists = structs.width();
        boolean cuts = lists < row.argumentCount() && !row.isNull(lists) && row.number(lists) != 0;
        int length = row.length(0);
        for (int list = 1; list < lists; list++) {
            length = cuts ? Math.min(length, row.length(list)) : Math.max(length, row.length(list));
        }
        int first = row.output().extend(row.position(), length);
        for (int list = 0; list < lists; list++) {
            for (int i = 0; i < length; i++) {
                if (i < row.length(list)) {
                    structs.field(list).copy(first + i, row.elements(list), row.start(list) + i);
                } else {
                    structs.field(list).setNull(first + i);
                }
            }
        }
    }

    private static void repeatList(NestedRow row) {
        requireFew((double) row.number(1) * row.length(0));
        for (long i = 0; row.length(0) > 0 && i < row.number(1); i++) {
            row.addElements(0);
        }
    }

    private static void repeatValue(NestedRow row) {
        if (row.isNull(1)) {
            row.setNull();
            return;
        }
        requireFew((double) row.number(1));
        for (long i = 0; i < row.number(1); i++) {
            row.add(0);
        }
    }

    private static void resize(NestedRow row) {
        if (row.isNull(0)) {
            row.setNull();
            return;
        }
        long length = row.isNull(1) ? 0 : row.number(1);
        if (length < 0) {
            throw KernelErrors.data("A list cannot have the length " + length);
        }
        requireFew((double) length);
        row.output().addAll(row.position(), row.elements(0), row.start(0), (int) Math.min(length, row.length(0)));
        for (int i = row.length(0); i < length; i++) {
            if (row.argumentCount() > 2) {
                row.add(2);
            } else {
                row.addNull();
            }
        }
    }

    private static void requireFew(double elements) {
        if (elements > MAX_ELEMENTS) {
            throw KernelErrors.data("A list may be repeated or padded to at most " + MAX_ELEMENTS + " elements");
        }
    }
}
