package dev.sheaf.exec.function.scalar.nested;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.building;
import static dev.sheaf.exec.function.scalar.nested.NestedRow.each;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.LIST;
import static dev.sheaf.exec.function.scalar.nested.NestedTyping.MAP;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.MapKeys;
import dev.sheaf.exec.vector.StructVector;
import dev.sheaf.exec.vector.ValueOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The functions of maps. A map keeps its entries in the order in which they were given. */
public final class MapFunctions {
    private static final int KEY = 0;
    private static final int VALUE = 1;
    private static final Parameter ENTRIES = new Parameter("entries", argument -> {
        DataType type = argument.type();
        boolean hasPairs = type.kind() == TypeKind.LIST
                && type.element().kind() == TypeKind.STRUCT
                && type.element().children().size() == 2;
        return hasPairs ? type : null;
    });

    private MapFunctions() {}

    public static List<Overload> functions() {
        return List.of(
                function("map", "The map of the keys and their values: `MAP {key: value}`.")
                        .takes(LIST, LIST)
                        .returns(
                                "map",
                                lists -> DataType.map(
                                        lists.get(KEY).type().element(),
                                        lists.get(VALUE).type().element()))
                        .kernelWith(checked(MapFunctions::zip)),
                function("map", "The empty map.")
                        .returns(DataType.map(DataType.NULL, DataType.NULL))
                        .neverFails()
                        .kernelWith(building(_ -> {})),
                function(
                                "map_concat",
                                "The entries of the maps that are not NULL. A repeated key keeps its first place and its last value.")
                        .typed(new Typing("map, ...", "map", MapFunctions::typeOfMerged))
                        .neverFails()
                        .seesNulls()
                        .kernelWith(building(MapFunctions::merge)),
                function("map_from_entries", "The map of a list of (key, value) structs.")
                        .takes(ENTRIES)
                        .returns("map", lists -> mapOf(NestedTyping.elementOfFirst(lists)))
                        .kernelWith(checked(row -> row.addElements(0))),
                function("map_entries", "The list of (key, value) structs.")
                        .takes(MAP)
                        .returns("list", maps -> DataType.list(NestedTyping.elementOfFirst(maps)))
                        .neverFails()
                        .kernel((maps, rows, result) -> result.borrow(maps[0], rows)),
                listOf("map_keys", "The list of the keys.", KEY),
                listOf("map_values", "The list of the values.", VALUE),
                function("cardinality", "The number of entries.")
                        .takes(MAP)
                        .returns(DataType.BIGINT)
                        .neverFails()
                        .kernel(ListSearching::lengths),
                function("map_extract_value", "The key's value, or NULL if it has none: `m[key]`.")
                        .alias("get_field")
                        .typed(lookUp("map, key", "value", value -> value, KEY))
                        .neverFails()
                        .kernelWith(each(row -> row.set(part(row, 0, VALUE), find(row, KEY)))),
                function("map_extract", "A list of the key's value, which is empty if it has none.")
                        .alias("element_at")
                        .typed(lookUp("map, key", "list", DataType::list, KEY))
                        .neverFails()
                        .kernelWith(each(MapFunctions::values)),
                function("map_contains", "Whether the map has the key.")
                        .alias("contains")
                        .typed(lookUp("map, key", "BOOLEAN", _ -> DataType.BOOLEAN, KEY))
                        .neverFails()
                        .kernelWith(each(row -> row.set(find(row, KEY) >= 0))),
                function("map_contains_value", "Whether the map has the value.")
                        .typed(lookUp("map, value", "BOOLEAN", _ -> DataType.BOOLEAN, VALUE))
                        .neverFails()
                        .kernelWith(each(row -> row.set(find(row, VALUE) >= 0))),
                function("map_contains_entry", "Whether the map has the key, with that value.")
                        .typed(lookUp("map, key, value", "BOOLEAN", _ -> DataType.BOOLEAN, KEY, VALUE))
                        .neverFails()
                        .kernelWith(each(MapFunctions::hasEntry)));
    }

    private static DataType mapOf(DataType entry) {
        return DataType.map(entry.child(KEY), entry.child(VALUE));
    }

    /** Takes a map, and then a value to compare with each of these parts of its entries. */
    private static Typing lookUp(
            String labels, String resultLabel, UnaryOperator<DataType> resultOfValue, int... parts) {
        return new Typing(labels, resultLabel, arguments -> {
            DataType map = arguments.size() == 1 + parts.length ? MAP.coercion().apply(arguments.getFirst()) : null;
            if (map == null) {
                return null;
            }
            DataType[] entry = {map.child(KEY), map.child(VALUE)};
            var parameters = new ArrayList<DataType>();
            for (int part : parts) {
                DataType common =
                        Coercions.common(List.of(Argument.of(entry[part]), arguments.get(1 + parameters.size())));
                if (common == null) {
                    return null;
                }
                entry[part] = common;
                parameters.add(common);
            }
            parameters.addFirst(DataType.map(entry[KEY], entry[VALUE]));
            return new Signature(parameters, resultOfValue.apply(entry[VALUE]));
        });
    }

    private static @Nullable Signature typeOfMerged(List<Argument> arguments) {
        if (arguments.isEmpty()
                || arguments.stream().anyMatch(each -> MAP.coercion().apply(each) == null)) {
            return null;
        }
        DataType common = Coercions.common(arguments);
        DataType map = common == null ? null : MAP.coercion().apply(Argument.of(common));
        return map == null ? null : new Signature(Collections.nCopies(arguments.size(), map), map);
    }

    private static Overload listOf(String name, String description, int part) {
        return function(name, description)
                .takes(MAP)
                .returns("list", maps -> DataType.list(maps.getFirst().type().child(part)))
                .neverFails()
                .kernelWith(each(row -> row.setView(part(row, 0, part), row.start(0), row.length(0))));
    }

    /** The keys or the values of an argument, at the positions of its entries. */
    private static FlatVector part(NestedRow row, int argument, int part) {
        return ((StructVector) row.elements(argument)).field(part);
    }

    /** Kernels that build a map, and refuse it unless its keys are valid. */
    private static Overload.KernelFactory checked(Consumer<NestedRow> entries) {
        return (call, memory) -> {
            var keys = new MapKeys(call.result(), memory);
            return building(entries.andThen(row -> requireValid(keys, row.output(), row.position())))
                    .create(call, memory);
        };
    }

    private static void requireValid(MapKeys check, ListVector maps, int position) {
        FlatVector keys = ((StructVector) maps.elements()).field(KEY);
        for (int at = maps.starts()[position]; at < maps.end(position); at++) {
            if (keys.isNull(at)) {
                throw KernelErrors.data("The keys of a map cannot be NULL");
            }
        }
        if (!check.areUnique(maps, position)) {
            throw KernelErrors.data("The keys of a map must be unique");
        }
    }

    private static void zip(NestedRow row) {
        int size = row.length(KEY);
        if (row.length(VALUE) != size) {
            throw KernelErrors.data("A map needs as many values as keys, not " + row.length(VALUE) + " for " + size);
        }
        int first = row.output().extend(row.position(), size);
        var entries = (StructVector) row.output().elements();
        for (int i = 0; i < size; i++) {
            entries.field(KEY).copy(first + i, row.elements(KEY), row.start(KEY) + i);
            entries.field(VALUE).copy(first + i, row.elements(VALUE), row.start(VALUE) + i);
        }
    }

    private static void merge(NestedRow row) {
        boolean hasMap = false;
        for (int map = 0; map < row.argumentCount(); map++) {
            hasMap |= !row.isNull(map);
            for (int entry = row.start(map); entry < row.end(map); entry++) {
                Checkpoint.tick();
                addIfFirst(row, map, entry);
            }
        }
        if (!hasMap) {
            row.setNull();
        }
    }

    /** Unless an earlier map has the entry's key, adds the entry of the last map that has it. */
    private static void addIfFirst(NestedRow row, int map, int entry) {
        int lastMap = map;
        int lastEntry = entry;
        for (int other = 0; other < row.argumentCount(); other++) {
            int found = other == map
                    ? -1
                    : NestedRow.find(
                            row.type(0).child(KEY),
                            part(row, other, KEY),
                            row.start(other),
                            row.end(other),
                            part(row, map, KEY),
                            entry);
            if (found >= 0 && other < map) {
                return;
            }
            if (found >= 0) {
                lastMap = other;
                lastEntry = found;
            }
        }
        row.addElement(lastMap, lastEntry);
    }

    private static void values(NestedRow row) {
        int entry = find(row, KEY);
        row.setView(part(row, 0, VALUE), Math.max(entry, 0), entry < 0 ? 0 : 1);
    }

    private static void hasEntry(NestedRow row) {
        int entry = find(row, KEY);
        row.set(entry >= 0
                && ValueOrder.compareParts(row.type(2), part(row, 0, VALUE), entry, row.argument(2), row.position())
                        == 0);
    }

    /** The first entry whose key or value is the second argument, or -1. */
    private static int find(NestedRow row, int part) {
        return NestedRow.find(
                row.type(1), part(row, 0, part), row.start(0), row.end(0), row.argument(1), row.position());
    }
}
