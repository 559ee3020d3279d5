package dev.sheaf.datasource.json;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decodes some members of objects, each into a vector of its own, and passes over the others. Belongs to one worker. */
final class MemberDecoder {
    private final Map<String, Integer> byKey = new HashMap<>();
    private final ValueDecoder[] decoders;
    private final FlatVector[] vectors;

    /** Which members the current object had. */
    private final boolean[] isRead;

    MemberDecoder(List<Field> members, int capacity, MemoryReservation memory) {
        members.forEach(member -> byKey.put(member.name(), byKey.size()));
        decoders = members.stream()
                .map(member -> ValueDecoder.of(member.type(), memory))
                .toArray(ValueDecoder[]::new);
        vectors = members.stream()
                .map(member -> FlatVector.allocate(member.type(), capacity, memory))
                .toArray(FlatVector[]::new);
        isRead = new boolean[members.size()];
    }

    FlatVector vector(int member) {
        return vectors[member];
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
        decoders[member].read(rows, vectors[member], position);
        isRead[member] = true;
    }

    /** Ends an object: the members that it lacked are NULL. */
    void finish(int position) {
        for (int member = 0; member < isRead.length; member++) {
            if (!isRead[member]) {
                vectors[member].setNull(position);
            }
            isRead[member] = false;
        }
    }

    /** Frees a finished position for another object. */
    void forget(int position) {
        for (FlatVector vector : vectors) {
            vector.writableNulls()[position] = false;
        }
    }

    void reset() {
        Arrays.fill(isRead, false);
        for (FlatVector vector : vectors) {
            vector.reset();
        }
    }
}
