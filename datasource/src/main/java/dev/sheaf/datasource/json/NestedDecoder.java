package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.HashSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Decodes arrays as lists, and objects as structs or maps. Each element passes through a vector of one position. */
abstract class NestedDecoder extends ValueDecoder {
    final NestedWriter writer;
    private final JsonToken opening;

    private NestedDecoder(DataType type, JsonToken opening, MemoryReservation memory) {
        super(type, memory);
        this.opening = opening;
        writer = new NestedWriter(memory);
    }

    static ValueDecoder create(DataType type, MemoryReservation memory) {
        return switch (type.kind()) {
            case LIST -> new Lists(type, memory);
            case STRUCT -> new Structs(type, memory);
            default -> new Maps(type, memory);
        };
    }

    @Override
    final boolean readUsual(JsonRows rows, JsonToken token, FlatVector target, int position) {
        if (token != opening) {
            return false;
        }
        writer.clear();
        writeElements(rows);
        writer.finish((BytesVector) target, position);
        return true;
    }

    /** From the opening token to the closing one. */
    abstract void writeElements(JsonRows rows);

    private record Element(ValueDecoder decoder, FlatVector value) {
        Element(DataType type, MemoryReservation memory) {
            this(ValueDecoder.of(type, memory), FlatVector.allocate(type, 1, memory));
        }

        void copy(JsonRows rows, NestedWriter writer) {
            value.reset();
            decoder.read(rows, value, 0);
            writer.addAt(value, 0, decoder.type);
        }
    }

    private static final class Lists extends NestedDecoder {
        private final Element element;

        Lists(DataType type, MemoryReservation memory) {
            super(type, JsonToken.START_ARRAY, memory);
            element = new Element(type.element(), memory);
        }

        @Override
        void writeElements(JsonRows rows) {
            while (rows.nextToken() != JsonToken.END_ARRAY) {
                element.copy(rows, writer);
            }
        }
    }

    private static final class Structs extends NestedDecoder {
        private final MemberDecoder members;

        Structs(DataType type, MemoryReservation memory) {
            super(type, JsonToken.START_OBJECT, memory);
            members = new MemberDecoder(
                    type.children().stream().map(Member::whole).toList(), 1, memory);
        }

        @Override
        void writeElements(JsonRows rows) {
            members.reset();
            members.readObject(rows, 0);
            members.addTo(writer, 0);
        }
    }

    private static final class Maps extends NestedDecoder {
        private final Element value;

        /** Null for keys that stay text, which the survey has found to differ. */
        private final @Nullable TextCast keyCast;

        Maps(DataType type, MemoryReservation memory) {
            super(type, JsonToken.START_OBJECT, memory);
            keyCast = type.child(0).equals(DataType.VARCHAR) ? null : new TextCast(type.child(0), memory);
            value = new Element(type.child(1), memory);
        }

        @Override
        void writeElements(JsonRows rows) {
            var castKeys = new HashSet<Scalar>();
            for (String name = rows.parser().nextName();
                    name != null;
                    name = rows.parser().nextName()) {
                writer.begin();
                if (keyCast == null) {
                    byte[] key = JsonRows.utf8(name);
                    writer.addBytes(key, 0, key.length);
                } else {
                    Scalar key = keyCast.apply(rows, name);
                    if (!castKeys.add(key)) {
                        throw rows.fault("the key " + BadRow.show(name) + " repeats another as a " + key.type());
                    }
                    writer.add(key);
                }
                rows.nextToken();
                value.copy(rows, writer);
                writer.end();
            }
        }
    }
}
