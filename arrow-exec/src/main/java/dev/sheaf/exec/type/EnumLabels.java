package dev.sheaf.exec.type;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of an ENUM, in their order. A value is stored as its position, from zero. Immutable. */
public final class EnumLabels implements TypeDetail {
    public static final int MAX_COUNT = 1 << 20;

    private final List<String> labels;
    private final byte[][] encoded;
    private final Map<ByteBuffer, Integer> positions = new HashMap<>();
    private final int hash;

    public EnumLabels(List<String> labels) {
        checkCount(labels.size());
        this.labels = List.copyOf(labels);
        this.encoded = labels.stream()
                .map(label -> label.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        this.hash = labels.hashCode();
        for (int i = 0; i < encoded.length; i++) {
            if (positions.put(ByteBuffer.wrap(encoded[i]), i) != null) {
                throw new SheafException(
                        ErrorKind.INVALID, "An ENUM cannot have the value '" + labels.get(i) + "' twice");
            }
        }
    }

    public static void checkCount(int count) {
        if (count > MAX_COUNT) {
            throw new SheafException(ErrorKind.RESOURCE, "An ENUM has too many values: the limit is " + MAX_COUNT);
        }
    }

    public List<String> all() {
        return labels;
    }

    /** The stored UTF-8, not a copy. */
    public byte[] bytes(long position) {
        return encoded[(int) position];
    }

    /** The position of the label with this UTF-8, or -1. */
    public int positionOf(byte[] data, int start, int length) {
        return positions.getOrDefault(ByteBuffer.wrap(data, start, length), -1);
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return this == object
                || (object instanceof EnumLabels other && hash == other.hash && labels.equals(other.labels));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return labels.stream()
                .map(label -> "'" + label.replace("'", "''") + "'")
                .collect(Collectors.joining(", ", "ENUM(", ")"));
    }
}
