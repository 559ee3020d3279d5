package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.StructVector;
import java.util.HashSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Decodes arrays as lists, and objects as structs or maps.  */
abstract class NestedDecoder extends ValueDecoder {

    private final JsonToken opening;

    private NestedDecoder(DataType type, JsonToken opening, MemoryReservation memory) {
        super(type, memory);
        this.opening = opening;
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
        readParts(rows, target, position);
        return true;
    }

    /** From the opening token to the closing one. */
    abstract void readParts(JsonRows rows, FlatVector target, int position);

    private static final class Lists extends NestedDecoder {
        private final ValueDecoder element;

        Lists(DataType type, MemoryReservation memory) {
            super(type, JsonToken.START_ARRAY, memory);
            element = ValueDecoder.of(type.element(), memory);
        }

        @Override
        void readParts(JsonRows rows, FlatVector target, int position) {
            var lists = (ListVector) target;
            lists.allocate(position, 0);
            while (rows.nextToken() != JsonToken.END_ARRAY) {
                element.read(rows, lists.elements(), lists.extend(position, 1));
            }
        }
    }

    private static final class Structs extends NestedDecoder {
        private final MemberDecoder members;

        Structs(DataType type, MemoryReservation memory) {
            super(type, JsonToken.START_OBJECT, memory);
            members = new MemberDecoder(
                    type.children().stream().map(Member::whole).toList(), 0, memory);
        }

        @Override
        void readParts(JsonRows rows, FlatVector target, int position) {
            members.writeTo((StructVector) target);
            members.readObject(rows, position);
        }
    }

    private static final class Maps extends NestedDecoder {
        private final ValueDecoder value;

        /** Null for keys that stay text, which the survey has found to differ. */
        private final @Nullable TextCast keyCast;

        Maps(DataType type, MemoryReservation memory) {
            super(type, JsonToken.START_OBJECT, memory);
            keyCast = type.child(0).equals(DataType.VARCHAR) ? null : new TextCast(type.child(0), memory);
            value = ValueDecoder.of(type.child(1), memory);
        }

        @Override
        void readParts(JsonRows rows, FlatVector target, int position) {
            var maps = (ListVector) target;
            var entries = (StructVector) maps.elements();
            maps.allocate(position, 0);
            var castKeys = new HashSet<Scalar>();
            for (String name = rows.parser().nextName();
                    name != null;
                    name = rows.parser().nextName()) {
                int entry = maps.extend(position, 1);
                if (keyCast == null) {
                    byte[] key = JsonRows.utf8(name);
                    entries.field(0).set(entry, key, 0, key.length);
                } else {
                    Scalar key = keyCast.apply(rows, name);
                    if (!castKeys.add(key)) {
                        throw rows.fault("the key " + BadRow.show(name) + " repeats another as a " + key.type());
                    }
                    entries.field(0).set(entry, key);
                }
                rows.nextToken();
                value.read(rows, entries.field(1), entry);
            }
        }
    }
}
