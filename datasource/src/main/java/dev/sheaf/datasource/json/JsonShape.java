package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.json.JsonCursor.Start;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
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

    private final String key;
    private final int maxKeys;
    private final ValueKinds kinds = new ValueKinds();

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

    // Most objects have the keys of the one before, in its order, so a key is first compared with the one that came
    // next there.
    private @Nullable JsonShape firstMember;
    private @Nullable JsonShape nextMember;
    private byte[] spelling = {};

    /** Of rows, where some of their members are copied to. Of such a member, the same. */
    private @Nullable KeptMembers kept;

    private JsonShape(String key, int maxKeys) {
        this.key = key;
        this.maxKeys = maxKeys;
    }

    static JsonShape ofRows() {
        return new JsonShape("", MAX_COLUMNS);
    }

    static JsonShape ofRows(@Nullable KeptMembers kept) {
        JsonShape rows = ofRows();
        rows.kept = kept;
        return rows;
    }

    /** Pays for the shapes of one tree, and bounds their number: each key of an object may hold as many again. */
    static final class Places {
        /** Beyond this many, every object that gains a key folds, unless it has few or is a row. */
        private static final int CROWDED = 30_000;

        private static final int MAX = 500_000;
        private static final int BYTES_EACH = 300;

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
            memory.reserve(BYTES_EACH + 2L * key.length());
            return new JsonShape(key, MAX_FIELDS);
        }
    }

    /** Takes in the next row. */
    void includeRow(JsonChecker rows, ValueKinds.Readers readers, Places places) {
        if (kept == null) {
            include(rows, readers, places);
        } else {
            kept.startRow();
            include(rows, readers, places);
            kept.endRow();
        }
    }

    private void include(JsonChecker rows, ValueKinds.Readers readers, Places places) {
        Start start = rows.readValue();
        if (start == Start.NULL) {
            return;
        }
        values++;
        kinds.include(start, rows.cursor(), readers);
        if (start == Start.OBJECT && rows.hasMore('}')) {
            includeMembers(rows, readers, places);
        } else if (start == Start.ARRAY) {
            JsonShape elements = growElement(places);
            while (rows.hasMore(']')) {
                elements.include(rows, readers, places);
            }
        }
    }

    private void includeMembers(JsonChecker rows, ValueKinds.Readers readers, Places places) {
        long object = ++filledObjects;
        JsonShape previous = null;
        do {
            JsonShape member = previous == null ? firstMember : previous.nextMember;
            if (member == null || !rows.cursor().acceptKey(member.spelling)) {
                String key = rows.readKey();
                member = member(key, places);
                if (member == null) {
                    includeEntries(rows, key, keysOf(object), readers, places);
                    return;
                }
                expect(member, previous, rows);
            }
            if (member.lastObject == object) {
                throw repeatedKey(rows, member.key);
            }
            member.lastObject = object;
            member.appearances++;
            int start = rows.cursor().start();
            member.include(rows, readers, places);
            if (member.kept != null) {
                member.kept.add(start, rows.cursor().position());
            }
            previous = member;
        } while (rows.hasMore('}'));
    }

    private void expect(JsonShape member, @Nullable JsonShape previous, JsonChecker rows) {
        if (member.spelling.length == 0) {
            member.spelling = rows.cursor().spelling();
        }
        if (previous == null) {
            firstMember = member;
        } else {
            previous.nextMember = member;
        }
    }

    /** The rest of an object, from the value of {@code firstKey} on, as the entries of a map. */
    private void includeEntries(
            JsonChecker rows, String firstKey, Set<String> earlierKeys, ValueKinds.Readers readers, Places places) {
        JsonShape entries = fold(places);
        for (String key = firstKey; key != null; key = rows.hasMore('}') ? rows.readKey() : null) {
            if (!earlierKeys.add(key)) {
                throw repeatedKey(rows, key);
            }
            entries.include(rows, readers, places);
        }
    }

    private static BadRow repeatedKey(JsonChecker rows, String key) {
        return rows.fault("the key " + BadRow.show(key) + " is repeated in one object");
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
        kinds.include(other.kinds);
        values += other.values;
        filledObjects += other.filledObjects;
        appearances += other.appearances;
        if (other.element != null) {
            growElement(places).include(other.element, places);
        }
        if (other.folded != null) {
            fold(places).include(other.folded, places);
        }
        other.members.forEach((key, shape) -> {
            JsonShape member = member(key, places);
            (member == null ? fold(places) : member).include(shape, places);
        });
    }

    /** Null if the members have folded, or must because this key is one too many. */
    private @Nullable JsonShape member(String key, Places places) {
        JsonShape member = members.get(key);
        boolean yields = places.count > Places.CROWDED && maxKeys < MAX_COLUMNS;
        if (member == null && folded == null && members.size() < (yields ? FEW_KEYS : maxKeys)) {
            members = members.isEmpty() ? new LinkedHashMap<>() : members;
            member = places.add(key);
            member.kept = maxKeys == MAX_COLUMNS && kept != null && kept.wants(key) ? kept : null;
            members.put(key, member);
        }
        return member;
    }

    private JsonShape growElement(Places places) {
        if (element == null) {
            element = places.add("");
        }
        return element;
    }

    private JsonShape fold(Places places) {
        if (folded == null) {
            folded = union(places);
            members = Map.of();
            firstMember = null;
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
        return kinds.has(JsonKind.OBJECT);
    }

    /** Whether a value was neither an object nor null. */
    boolean hasOthers() {
        return kinds.hasOtherThan(JsonKind.OBJECT);
    }

    /** How many values were not null. */
    long values() {
        return values;
    }

    /** That of the arrays' elements, if there were arrays. */
    @Nullable
    JsonShape element() {
        return element;
    }

    DataType type() {
        if (kinds.areAll(JsonKind.ARRAY)) {
            return DataType.list(Objects.requireNonNull(element).type());
        }
        if (!kinds.areAll(JsonKind.OBJECT)) {
            return kinds.flatType();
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

    /** The values of all keys together. */
    JsonShape entries() {
        return folded != null ? folded : union(new Places(MemoryReservation.unbudgeted()));
    }

    private boolean isSparse() {
        long keys = members.values().stream()
                .mapToLong(member -> member.appearances)
                .sum();
        return members.size() > FEW_KEYS && keys < SPARSE * members.size() * filledObjects;
    }

    private boolean isMixedAnywhere() {
        return kinds.areMixed() || children().anyMatch(JsonShape::isMixedAnywhere);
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
