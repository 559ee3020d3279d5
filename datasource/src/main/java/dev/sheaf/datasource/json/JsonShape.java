package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/**
 * What the values at one place in some rows are like, and so the narrowest type that holds them all.
 * {@code {"a": 1, "b": [null]}} and {@code {"a": 1.5, "b": ["x"], "c": true}} give
 * {@code STRUCT(a DOUBLE, b VARCHAR[], c BOOLEAN)}.
 *
 * <p>Objects whose keys are data are maps. Once they have too many keys between them, their members <em>fold</em> into
 * one shape, so the tree stays small however many more keys follow. One thread grows a tree, which is then only read.
 */
final class JsonShape {
    /** The most keys that rows may have as columns. */
    static final int MAX_COLUMNS = 10_000;

    private static final int MAX_FIELDS = 1000;

    /** Objects with up to this many keys between them are always structs. */
    private static final int FEW_KEYS = 32;

    /** Keys are taken for data if the average object has less than this share of them. */
    private static final double SPARSE = 0.1;

    private final int maxKeys;
    private int kinds;

    /** How many values were not null, and how many were objects with a key. */
    private long values;

    private long filledObjects;

    /** In order of first appearance. */
    private Map<String, JsonShape> members = Map.of();

    private @Nullable JsonShape folded;
    private @Nullable JsonShape element;

    /** How many objects had this key, and the number of the last, by which a repeated key shows. */
    private long appearances;

    private long lastObject;

    private JsonShape(int maxKeys) {
        this.maxKeys = maxKeys;
    }

    static JsonShape ofRows() {
        return new JsonShape(MAX_COLUMNS);
    }

    /** Pays for the shapes of one tree, and bounds their number: each key of an object may hold as many again. */
    static final class Places {
        /** Beyond this many, every object that gains a key folds, unless it has few or is a row. */
        private static final int CROWDED = 50_000;

        private static final int MAX = 500_000;
        private static final int BYTES_EACH = 200;

        private final MemoryReservation memory;
        private int count;

        Places(MemoryReservation memory) {
            this.memory = memory;
        }

        private JsonShape add(String key) {
            if (++count > MAX) {
                throw new SheafException(
                        ErrorKind.RESOURCE,
                        "The JSON has too many different keys: the limit is " + MAX + " at all levels");
            }
            memory.reserve(BYTES_EACH + (long) key.length());
            return new JsonShape(MAX_FIELDS);
        }
    }

    /** Takes in the value that starts at the current token, and moves to its last. */
    void include(JsonRows rows, ValueKinds scalars, Places places) {
        JsonToken token = rows.parser().currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return;
        }
        values++;
        if (token == JsonToken.START_OBJECT) {
            kinds |= JsonKind.OBJECT.bit();
            includeMembers(rows, scalars, places);
        } else if (token == JsonToken.START_ARRAY) {
            kinds |= JsonKind.ARRAY.bit();
            JsonShape elements = element(places);
            while (rows.nextToken() != JsonToken.END_ARRAY) {
                elements.include(rows, scalars, places);
            }
        } else if (!JsonKind.TEXT.isIn(kinds) || token != JsonToken.VALUE_STRING) {
            kinds |= scalars.of(rows);
        }
    }

    private void includeMembers(JsonRows rows, ValueKinds scalars, Places places) {
        String key = rows.parser().nextName();
        long object = key == null ? 0 : ++filledObjects;
        Set<String> foldedKeys = folded == null ? null : new HashSet<>();
        for (; key != null; key = rows.parser().nextName()) {
            JsonShape member = foldedKeys == null ? member(key, places) : null;
            if (member == null && foldedKeys == null) {
                foldedKeys = keysOf(object);
                fold(places);
            }
            if (member == null ? !Objects.requireNonNull(foldedKeys).add(key) : member.lastObject == object) {
                throw rows.fault("the key " + BadRow.show(key) + " is repeated in one object");
            }
            member = Objects.requireNonNullElse(member, folded);
            member.lastObject = object;
            member.appearances++;
            rows.nextToken();
            member.include(rows, scalars, places);
        }
    }

    private Set<String> keysOf(long object) {
        return members.entrySet().stream()
                .filter(member -> member.getValue().lastObject == object)
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Takes in all that {@code other} has seen, and shares nothing with it. */
    void include(JsonShape other, Places places) {
        Checkpoint.tick();
        kinds |= other.kinds;
        values += other.values;
        filledObjects += other.filledObjects;
        appearances += other.appearances;
        if (other.element != null) {
            element(places).include(other.element, places);
        }
        if (other.folded != null) {
            fold(places).include(other.folded, places);
        }
        other.members.forEach((key, shape) -> {
            JsonShape member = folded == null ? member(key, places) : null;
            (member == null ? fold(places) : member).include(shape, places);
        });
    }

    /** Null if the key is one too many. */
    private @Nullable JsonShape member(String key, Places places) {
        JsonShape member = members.get(key);
        boolean yields = places.count > Places.CROWDED && maxKeys < MAX_COLUMNS;
        if (member == null && members.size() < (yields ? FEW_KEYS : maxKeys)) {
            members = members.isEmpty() ? new LinkedHashMap<>() : members;
            member = places.add(key);
            members.put(key, member);
        }
        return member;
    }

    private JsonShape element(Places places) {
        if (element == null) {
            element = places.add("");
        }
        return element;
    }

    private JsonShape fold(Places places) {
        if (folded == null) {
            folded = union(places);
            members = Map.of();
        }
        return folded;
    }

    private JsonShape union(Places places) {
        JsonShape union = places.add("");
        members.values().forEach(member -> union.include(member, places));
        return union;
    }

    /** None if the objects {@link #isFolded folded}. */
    Map<String, JsonShape> members() {
        return Collections.unmodifiableMap(members);
    }

    boolean isFolded() {
        return folded != null;
    }

    boolean hasObjects() {
        return JsonKind.OBJECT.isIn(kinds);
    }

    /** Whether a value was neither an object nor null. */
    boolean hasOthers() {
        return (kinds & ~JsonKind.OBJECT.bit()) != 0;
    }

    /** How many values were not null. */
    long values() {
        return values;
    }

    /** The member for a name that the user gave, in another case if need be. Without one, the name itself. */
    private String keyFor(String name) {
        return members.containsKey(name)
                ? name
                : members.keySet().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(name);
    }

    DataType type() {
        if (kinds == JsonKind.ARRAY.bit()) {
            return DataType.list(Objects.requireNonNull(element).type());
        }
        if (kinds != JsonKind.OBJECT.bit()) {
            return JsonKind.scalarType(kinds);
        }
        if (folded != null || members.isEmpty() || isSparse()) {
            JsonShape entries = entries();
            if (folded != null || !entries.isMixedAnywhere()) {
                return DataType.map(DataType.VARCHAR, entries.type());
            }
        }
        return DataType.struct(fields());
    }

    List<Field> fields() {
        return members.entrySet().stream()
                .map(member -> new Field(member.getKey(), member.getValue().type()))
                .toList();
    }

    /** {@code type}, with the fields of its structs named as the keys that they are to read. */
    DataType withKeys(DataType type) {
        return switch (type.kind()) {
            case LIST -> element == null ? type : DataType.list(element.withKeys(type.element()));
            case MAP ->
                type.child(1).isNested() ? DataType.map(type.child(0), entries().withKeys(type.child(1))) : type;
            case STRUCT -> new DataType(TypeKind.STRUCT, 0, 0, withKeys(type.children()));
            default -> type;
        };
    }

    /** Two fields that differ only in case do not both take the key of one. */
    List<Field> withKeys(List<Field> fields) {
        Set<String> taken = fields.stream().map(Field::name).collect(Collectors.toCollection(HashSet::new));
        var keyed = new ArrayList<Field>();
        for (Field field : fields) {
            String found = keyFor(field.name());
            String key = taken.add(found) ? found : field.name();
            JsonShape member = members.getOrDefault(key, folded);
            keyed.add(new Field(key, member == null ? field.type() : member.withKeys(field.type())));
        }
        return keyed;
    }

    /** The values of all keys together. */
    private JsonShape entries() {
        return folded != null ? folded : union(new Places(MemoryReservation.unbudgeted()));
    }

    private boolean isSparse() {
        long keys = members.values().stream()
                .mapToLong(member -> member.appearances)
                .sum();
        return members.size() > FEW_KEYS && keys < SPARSE * members.size() * filledObjects;
    }

    private boolean isMixedAnywhere() {
        return JsonKind.areMixed(kinds) || children().anyMatch(JsonShape::isMixedAnywhere);
    }

    /** Roughly what the tree takes in memory. */
    long byteSize() {
        return Places.BYTES_EACH
                + members.keySet().stream().mapToLong(String::length).sum()
                + children().mapToLong(JsonShape::byteSize).sum();
    }

    private Stream<JsonShape> children() {
        return Stream.concat(
                members.values().stream(), Stream.of(element, folded).filter(Objects::nonNull));
    }
}
