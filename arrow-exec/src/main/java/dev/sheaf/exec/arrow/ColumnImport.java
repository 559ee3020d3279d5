package dev.sheaf.exec.arrow;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.Arrays;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Copies values from the Arrow vectors of one field into the engine's layout, in the type that {@link ArrowTypes} gives
 * it. It checks the values that it copies, and looks at no others. The field's dictionaries must keep their contents for
 * as long as it is in use. For one thread.
 */
@FunctionalInterface
interface ColumnImport {
    /** Puts the value at {@code positions.get(i)} at {@code i}, however many they are. Valid until the next call. */
    FlatVector read(FieldVector source, Positions positions);

    /** {@code field} is {@code column}, which errors name, or a part or the dictionary of it. */
    static ColumnImport of(Field field, String column, DictionaryProvider dictionaries, MemoryReservation memory) {
        DataType type = ArrowTypes.type(field, dictionaries);
        if (field.getDictionary() != null) {
            return new DictionaryImport(field, column, type, dictionaries, memory);
        }
        ColumnImport stored = switch (ArrowTypes.storageType(field)) {
            case ArrowType.Null _ -> nulls(memory);
            case ArrowType.RunEndEncoded _ -> new RunImport(field, column, dictionaries, memory);
            case ArrowType.Struct _ -> new StructImport(field, column, type, dictionaries, memory);
            case ArrowType _ when type.isNested() -> new ListImport(field, column, type, dictionaries, memory);
            case ArrowType _ when type.isBytes() -> new BytesImport(column, type, memory);
            default -> new FixedImport(field, type, memory);
        };
        return (source, positions) -> stored.read(
                source instanceof ExtensionTypeVector<?> extension
                        ? (FieldVector) extension.getUnderlyingVector()
                        : source,
                positions);
    }

    private static ColumnImport nulls(MemoryReservation memory) {
        var target = new FixedVector(0, memory);
        return (_, positions) -> {
            target.ensureCapacity(positions.count());
            Arrays.fill(target.writableNulls(), 0, positions.count(), true);
            return target;
        };
    }
}
