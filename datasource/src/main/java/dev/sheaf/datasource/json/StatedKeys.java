package dev.sheaf.datasource.json;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Renames stated columns, and the fields of their structs, as the keys that they read, which may be in another case. */
final class StatedKeys {
    private StatedKeys() {}

    /** Two fields that differ only in case do not both take the key of one. */
    static List<Field> rename(List<Field> fields, JsonShape objects) {
        Set<String> taken = fields.stream().map(Field::name).collect(Collectors.toCollection(HashSet::new));
        var renamed = new ArrayList<Field>();
        for (Field field : fields) {
            String found = keyFor(field.name(), objects.members().keySet());
            String key = taken.add(found) ? found : field.name();
            JsonShape member =
                    objects.isFolded() ? objects.entries() : objects.members().get(key);
            renamed.add(new Field(key, rename(field.type(), member)));
        }
        return renamed;
    }

    /** @param values null if there are none */
    static DataType rename(DataType type, @Nullable JsonShape values) {
        if (values == null) {
            return type;
        }
        return switch (type.kind()) {
            case LIST -> DataType.list(rename(type.element(), values.element()));
            case MAP -> DataType.map(type.child(0), rename(type.child(1), values.entries()));
            case STRUCT -> DataType.struct(rename(type.children(), values));
            default -> type;
        };
    }

    /** Throws if a key at any level has none of the renamed {@code fields}. {@code path} leads to the objects. */
    static void requireAll(List<Field> fields, JsonShape objects, String path) {
        var unread = new LinkedHashMap<>(objects.members());
        fields.forEach(field -> requireAll(field.type(), unread.remove(field.name()), path + field.name() + "."));
        if (!unread.isEmpty() || objects.isFolded()) {
            String key = path + (unread.isEmpty() ? "*" : unread.firstEntry().getKey());
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The table has no column for the JSON key " + key + ": to leave it out, use INSERT with a SELECT");
        }
    }

    private static void requireAll(DataType type, @Nullable JsonShape values, String path) {
        if (values != null) {
            switch (type.kind()) {
                case LIST -> requireAll(type.element(), values.element(), path);
                case MAP -> requireAll(type.child(1), values.entries(), path);
                case STRUCT -> requireAll(type.children(), values, path);
                default -> {}
            }
        }
    }

    private static String keyFor(String name, Set<String> keys) {
        return keys.contains(name)
                ? name
                : keys.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
    }
}
