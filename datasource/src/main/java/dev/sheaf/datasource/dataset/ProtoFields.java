package dev.sheaf.datasource.dataset;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fields of one Protobuf message, by number. The few that are read do not warrant a generated parser. */
final class ProtoFields {
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;

    private final Map<Integer, List<Long>> numbers = new HashMap<>();
    private final Map<Integer, List<ByteBuffer>> delimited = new HashMap<>();

    ProtoFields(ByteBuffer message) {
        while (message.hasRemaining()) {
            long tag = varint(message);
            int field = (int) (tag >>> 3);
            int wireType = (int) tag & 7;
            if (wireType == VARINT) {
                numbers.computeIfAbsent(field, _ -> new ArrayList<>()).add(varint(message));
                continue;
            }
            int length = wireType == DELIMITED
                    ? Math.toIntExact(varint(message))
                    : wireType == FIXED_64 ? Long.BYTES : Integer.BYTES;
            delimited.computeIfAbsent(field, _ -> new ArrayList<>()).add(message.slice(message.position(), length));
            message.position(message.position() + length);
        }
    }

    /** Zero if it is absent. */
    long number(int field) {
        return numbers.getOrDefault(field, List.of(0L)).getLast();
    }

    /** A field of type {@code sint64}. */
    long signed(int field) {
        return (number(field) >>> 1) ^ -(number(field) & 1);
    }

    /** A repeated number, packed or not. */
    List<Long> numbers(int field) {
        var all = new ArrayList<>(numbers.getOrDefault(field, List.of()));
        for (ByteBuffer stored : delimited.getOrDefault(field, List.of())) {
            for (ByteBuffer packed = stored.duplicate(); packed.hasRemaining(); ) {
                all.add(varint(packed));
            }
        }
        return all;
    }

    Stream<ProtoFields> messages(int field) {
        return delimited.getOrDefault(field, List.of()).stream().map(bytes -> new ProtoFields(bytes.duplicate()));
    }

    private static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
