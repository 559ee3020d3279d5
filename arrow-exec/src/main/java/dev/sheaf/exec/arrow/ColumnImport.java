package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * Copies ranges of one Arrow vector into the engine's layout, in the type that {@link ArrowTypes} gives it. The vector
 * and its dictionary must keep their contents meanwhile. A result is valid until the next call. For one thread.
 */
public interface ColumnImport {
    /** Puts the values from {@code from} on at positions 0 to {@code count - 1}, however many they are. */
    FlatVector read(int from, int count);

    /** Like {@link #read} for at most a batch, of which it may keep the encoding. */
    default Vector readBatch(int from, int count) {
        return read(from, count);
    }

    static ColumnImport of(FieldVector vector, DictionaryProvider dictionaries, MemoryReservation memory) {
        return of(vector, vector.getName(), dictionaries, memory);
    }

    /** {@code vector} is a part or the dictionary of {@code column}, which errors name. */
    static ColumnImport of(
            FieldVector vector, String column, DictionaryProvider dictionaries, MemoryReservation memory) {
        DataType type = ArrowTypes.type(vector.getField(), dictionaries);
        if (vector.getField().getDictionary() != null) {
            return new DictionaryImport(vector, column, type, dictionaries, memory);
        }
        FieldVector stored = vector instanceof ExtensionTypeVector<?> extension
                ? (FieldVector) extension.getUnderlyingVector()
                : vector;
        return switch (stored) {
            case NullVector _ -> nulls(memory);
            case RunEndEncodedVector runs -> new RunImport(runs, column, type, dictionaries, memory);
            case StructVector struct -> new StructImport(struct, column, type, dictionaries, memory);
            case FieldVector list when type.isNested() -> new ListImport(list, column, type, dictionaries, memory);
            case FieldVector bytes when type.isBytes() -> new BytesImport(bytes, column, type, memory);
            default -> new FixedImport(stored, type, memory);
        };
    }

    private static ColumnImport nulls(MemoryReservation memory) {
        var target = new FixedVector(0, memory);
        return (_, count) -> {
            target.ensureCapacity(count);
            Arrays.fill(target.writableNulls(), 0, count, true);
            return target;
        };
    }
}
