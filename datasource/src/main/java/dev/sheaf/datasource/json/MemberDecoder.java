package dev.sheaf.datasource.json;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.StructVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Decodes some members of objects, each into a vector of its own, and passes over the others. Belongs to one worker. */
final class MemberDecoder {
    private final Map<String, Integer> byKey = new HashMap<>();
    private final List<Member> members;
    private final ValueDecoder[] decoders;
    private final FlatVector[] vectors;

    /** For each member that has {@linkplain Member#parts parts}, their decoder. */
    private final @Nullable MemberDecoder[] parts;

    /** Which members the current object had. */
    private final boolean[] isRead;

    MemberDecoder(List<Member> members, int capacity, MemoryReservation memory) {
        this.members = members;
        decoders = new ValueDecoder[members.size()];
        vectors = new FlatVector[members.size()];
        parts = new MemberDecoder[members.size()];
        for (int index = 0; index < members.size(); index++) {
            Member member = members.get(index);
            byKey.put(member.source().name(), index);

            if (member.parts().isEmpty()) {
                decoders[index] = ValueDecoder.of(member.source().type(), memory);
            } else {
                parts[index] = new MemberDecoder(member.parts(), capacity, memory);
            }
            MemberDecoder inner = parts[index];
            vectors[index] = inner != null && member.isWhole()
                    ? new StructVector(inner.vectors, capacity, memory)
                    : FlatVector.allocate(member.source().type(), capacity, memory);
        }
        isRead = new boolean[members.size()];
    }

    /** Adds the vectors of the members and their parts, by field. */
    void collectVectors(Map<Integer, FlatVector> byField) {
        for (int member = 0; member < vectors.length; member++) {
            byField.put(members.get(member).field(), vectors[member]);
            MemberDecoder inner = parts[member];
            if (inner != null) {
                inner.collectVectors(byField);
            }
        }
    }

    /** From an object's opening token to its closing one. */
    void readObject(JsonRows rows, int position) {
        for (int member = next(rows); member >= 0; member = next(rows)) {
            read(rows, member, position);
        }
        finish(position);
    }

    /** From now on decodes into the fields of {@code structs}, which are its members. */
    void writeTo(StructVector structs) {
        Arrays.fill(isRead, false);
        Arrays.setAll(vectors, structs::field);
    }

    /** Moves to the value of the object's next wanted member, and returns which it is. At the object's end, returns -1. */
    int next(JsonRows rows) {
        for (String key = rows.parser().nextName();
                key != null;
                key = rows.parser().nextName()) {
            rows.nextToken();
            Integer member = byKey.get(key);
            if (member != null) {
                return member;
            }
            rows.skipValue();
        }
        return -1;
    }

    void read(JsonRows rows, int member, int position) {
        if (isRead[member]) {
            // Of repeated keys the last one counts.
            forget(member, position);
            isRead[member] = false;
        }
        MemberDecoder inner = parts[member];
        if (inner == null) {
            decoders[member].read(rows, vectors[member], position);
        } else if (rows.parser().currentToken() == JsonToken.START_OBJECT) {
            inner.readObject(rows, position);
        } else {
            // Only detected structs have parts, so this is a null.
            return;
        }
        isRead[member] = true;
    }

    /** Ends an object: the members that it lacked are NULL. */
    void finish(int position) {
        for (int member = 0; member < isRead.length; member++) {
            if (!isRead[member]) {
                vectors[member].setNull(position);
                MemberDecoder inner = parts[member];
                if (inner != null) {
                    inner.finish(position);
                }
            }
            isRead[member] = false;
        }
    }

    /** Frees a finished position for another object. */
    void forget(int position) {
        for (int member = 0; member < vectors.length; member++) {
            forget(member, position);
        }
    }

    private void forget(int member, int position) {
        vectors[member].forget(position);
        MemberDecoder inner = parts[member];
        if (inner != null) {
            inner.forget(position);
        }
    }

    void reset() {
        Arrays.fill(isRead, false);
        for (int member = 0; member < vectors.length; member++) {
            vectors[member].reset();
            MemberDecoder inner = parts[member];
            if (inner != null) {
                inner.reset();
            }
        }
    }
}
