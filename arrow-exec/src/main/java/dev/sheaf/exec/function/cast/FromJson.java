package dev.sheaf.exec.function.cast;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonType;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The casts from JSON. An array becomes a list, an object a struct or a map, and any other value is cast from its text.
 * CAST wants exactly the keys of a struct. TRY_CAST takes those that there are, and makes NULL only the parts that fail.
 */
final class FromJson implements RowCast {
    private static final byte[] ONE = {'1'};
    private static final byte[] ZERO = {'0'};

    private final CastFunction function;
    private final boolean lenient;
    private final MemoryReservation memory;
    private final JsonDocument document;
    private final JsonWriter json;
    private final BytesVector text;
    private final Part root;
    private @Nullable String reason;

    FromJson(DataType to, CastFunction function, MemoryReservation memory) {
        this.function = function;
        lenient = function.lenient();
        this.memory = memory;
        document = new JsonDocument(memory);
        json = new JsonWriter(memory);
        text = new BytesVector(1, memory);
        root = new Part(to);
    }

    /** The cast from text to JSON, which keeps the text as it is written. */
    static RowCast check(MemoryReservation memory) {
        var document = new JsonDocument(memory);
        return new RowCast() {
            private @Nullable String fault;

            @Override
            public boolean convert(FlatVector source, int row, FlatVector result) {
                var texts = (BytesVector) source;
                fault = document.tryRead(texts.data(), texts.starts()[row], texts.lengths()[row]);
                ((BytesVector) result).set(row, texts.data(), texts.starts()[row], texts.lengths()[row]);
                return fault == null;
            }

            @Override
            public @Nullable String reason() {
                return fault;
            }
        };
    }

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        var texts = (BytesVector) source;
        reason = document.tryRead(texts.data(), texts.starts()[row], texts.lengths()[row]);
        return reason == null && root.convert(ROOT, result, row);
    }

    @Override
    public @Nullable String reason() {
        return reason;
    }

    private boolean refuse(int node, String why) {
        reason = node == ROOT ? "it " + why : document.excerpt(node) + " " + why;
        return false;
    }

    /** The conversion to one type within the target. Its values pass through a vector of one position. */
    private final class Part {
        private final DataType type;
        private final List<Part> children;
        private final List<byte[]> keys;
        private final @Nullable RowCast fromText;
        private final FlatVector value;
        private final NestedWriter writer = new NestedWriter(memory);

        Part(DataType type) {
            this.type = type;
            children = type.children().stream().map(Field::type).map(Part::new).toList();
            keys = type.children().stream()
                    .map(field -> field.name().getBytes(StandardCharsets.UTF_8))
                    .toList();
            boolean isParsed = !type.isNested() && !type.isText() && type.kind() != TypeKind.NULL;
            fromText = isParsed ? function.rowCast(DataType.VARCHAR, type, memory) : null;
            value = FlatVector.allocate(type, 1, memory);
        }

        boolean convert(int node, FlatVector target, int position) {
            if (document.isNull(node) || type.kind() == TypeKind.NULL) {
                target.setNull(position);
                return true;
            }
            if (!type.isNested()) {
                return convertFlat(node, target, position);
            }
            writer.clear();
            boolean converts = switch (type.kind()) {
                case LIST -> addElements(node);
                case STRUCT -> addFields(node);
                default -> addEntries(node);
            };
            if (converts) {
                writer.finish(target, position);
            }
            return converts;
        }

        private boolean convertFlat(int node, FlatVector target, int position) {
            if (fromText == null) {
                if (document.isString(node) && type.kind() != TypeKind.JSON) {
                    document.copyBytes(node, (BytesVector) target, position);
                } else {
                    json.value(document, node).finish((BytesVector) target, position);
                }
                return true;
            }
            text.reset();
            if (document.isBoolean(node) && type.isNumeric()) {
                text.set(0, document.isTrue(node) ? ONE : ZERO);
            } else if (type.kind() == TypeKind.BOOLEAN
                    && JsonType.of(document, node).isNumber()) {
                text.set(0, document.string(node).matches("-?[0.]+([eE].*)?") ? ZERO : ONE);
            } else if (document.isNested(node)) {
                return refuse(node, "is no " + type);
            } else {
                document.copyBytes(node, text, 0);
            }
            value.reset();
            if (!fromText.convert(text, 0, value)) {
                return refuse(node, "is no " + type + ", or is out of range");
            }
            target.set(position, value.get(0, type));
            return true;
        }

        /** Adds the node, which may be absent, as an element of a larger value. */
        private boolean addTo(NestedWriter parent, int node) {
            value.reset();
            if (node != ABSENT && convert(node, value, 0)) {
                parent.addAt(value, 0, type);
                return true;
            }
            parent.addNull();
            return lenient;
        }

        private boolean addElements(int node) {
            boolean converts = document.isArray(node) || refuse(node, "is no array");
            for (int child = document.first(node); converts && child != ABSENT; child = document.next(node, child)) {
                converts = children.getFirst().addTo(writer, child);
            }
            return converts;
        }

        private boolean addFields(int node) {
            if (!lenient && !hasOnlyFields(node)) {
                return false;
            }
            for (int field = 0; field < keys.size(); field++) {
                int member = document.member(node, keys.get(field));
                if (!children.get(field).addTo(writer, member)) {
                    String key = type.children().get(field).name();
                    return member == ABSENT && refuse(node, "lacks the key \"" + key + "\"");
                }
            }
            return true;
        }

        private boolean hasOnlyFields(int node) {
            if (!document.isObject(node)) {
                return refuse(node, "is no object");
            }
            if (document.size(node) <= keys.size()) {
                return true;
            }
            var others = document.members(node).keySet();
            type.children().forEach(field -> others.remove(field.name()));
            return refuse(
                    node,
                    others.isEmpty()
                            ? "repeats a key"
                            : "has the key \"" + others.iterator().next() + "\", which the struct lacks");
        }

        /** A map's key may not become NULL, so a bad one fails the whole map. */
        private boolean addEntries(int node) {
            if (!document.isObject(node)) {
                return refuse(node, "is no object");
            }
            Part key = children.getFirst();
            var seen = new HashSet<Scalar>();
            for (int child = document.first(node); child != ABSENT; child = document.next(node, child)) {
                key.value.reset();
                if (!key.convert(child - 1, key.value, 0)) {
                    return false;
                }
                if (!seen.add(key.value.get(0, key.type))) {
                    return refuse(node, "repeats a key, and those of a map must be unique");
                }
                if (!children.getLast().addTo(writer.begin().addAt(key.value, 0, key.type), child)) {
                    return false;
                }
                writer.end();
            }
            return true;
        }
    }
}
