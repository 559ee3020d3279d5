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
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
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
                        .kernelWith(building(MapFunctions::zip)),
                function("map_from_entries", "The map of a list of (key, value) structs.")
                        .takes(ENTRIES)
                        .returns("map", lists -> mapOf(NestedTyping.elementOfFirst(lists)))
                        .kernelWith(building(MapFunctions::fromEntries)),
                function("map_entries", "The list of (key, value) structs.")
                        .takes(MAP)
                        .returns("list", maps -> DataType.list(NestedTyping.elementOfFirst(maps)))
                        .neverFails()
                        .kernel(Kernels::copy),
                part("map_keys", "The list of the keys.", KEY),
                part("map_values", "The list of the values.", VALUE),
                function("cardinality", "The number of entries.")
                        .takes(MAP)
                        .returns(DataType.BIGINT)
                        .neverFails()
                        .kernelWith(each(row -> row.set(row.elements(0).remaining()))),
                function("map_extract_value", "The key's value, or NULL if it has none: `m[key]`.")
                        .typed(lookUp("value", value -> value))
                        .neverFails()
                        .kernelWith(each(MapFunctions::value)),
                function("map_extract", "A list of the key's value, which is empty if it has none.")
                        .alias("element_at")
                        .typed(lookUp("list", DataType::list))
                        .neverFails()
                        .kernelWith(building(MapFunctions::values)),
                function("map_contains", "Whether the map has the key.")
                        .alias("contains")
                        .typed(lookUp("BOOLEAN", _ -> DataType.BOOLEAN))
                        .neverFails()
                        .kernelWith(each(row -> row.set(find(row) != null))));
    }

    private static DataType mapOf(DataType entry) {
        return DataType.map(entry.child(KEY), entry.child(VALUE));
    }

    private static Typing lookUp(String resultLabel, UnaryOperator<DataType> resultOfValue) {
        return new Typing("map, key", resultLabel, arguments -> {
            DataType map = arguments.size() == 2 ? MAP.coercion().apply(arguments.getFirst()) : null;
            DataType key =
                    map == null ? null : Coercions.common(List.of(Argument.of(map.child(KEY)), arguments.getLast()));
            return map == null || key == null
                    ? null
                    : new Signature(
                            List.of(DataType.map(key, map.child(VALUE)), key), resultOfValue.apply(map.child(VALUE)));
        });
    }

    private static Overload part(String name, String description, int part) {
        return function(name, description)
                .takes(MAP)
                .returns("list", maps -> DataType.list(maps.getFirst().type().child(part)))
                .neverFails()
                .kernelWith(building(row -> {
                    for (NestedReader entries = row.elements(0); entries.next(); ) {
                        NestedReader entry = row.children(entries);
                        entry.advance(part + 1);
                        row.writer.add(entry);
                    }
                }));
    }

    private static void zip(NestedRow row) {
        requireValidKeys(row.sorted(row.elements(KEY)));
        NestedReader keys = row.elements(KEY);
        NestedReader values = row.elements(VALUE);
        if (keys.remaining() != values.remaining()) {
            throw KernelErrors.data(
                    "A map needs as many values as keys, not " + values.remaining() + " for " + keys.remaining());
        }
        while (keys.next() && values.next()) {
            row.writer.begin().add(keys).add(values).end();
        }
    }

    private static void fromEntries(NestedRow row) {
        NestedWriter keys = row.scratch.clear();
        NestedReader entries = row.elements(0);
        while (entries.next()) {
            NestedReader key = entries.isNull() ? entries : row.children(entries);
            if (!entries.isNull()) {
                key.next();
            }
            keys.add(key);
        }
        requireValidKeys(row.sorted(entries.open(keys.data(), 0, keys.length())));
        row.addElements(0);
    }

    private static void requireValidKeys(ElementOrder keys) {
        if (keys.valueCount() < keys.count()) {
            throw KernelErrors.data("The keys of a map cannot be NULL");
        }
        if (!IntStream.range(0, keys.count()).allMatch(keys::isFirstOfItsValue)) {
            throw KernelErrors.data("The keys of a map must be unique");
        }
    }

    private static void value(NestedRow row) {
        NestedReader value = find(row);
        if (value == null) {
            row.setNull();
        } else {
            row.setIf(true, value);
        }
    }

    private static void values(NestedRow row) {
        NestedReader value = find(row);
        if (value != null) {
            row.writer.add(value);
        }
    }

    /** A reader at the key's value, or null if the map lacks the key. */
    private static @Nullable NestedReader find(NestedRow row) {
        NestedWriter key = row.encoded(1);
        for (NestedReader entries = row.elements(0); entries.next(); ) {
            NestedReader entry = row.children(entries);
            if (entry.next() && entry.matches(key.data(), key.length()) && entry.next()) {
                return entry;
            }
        }
        return null;
    }
}
