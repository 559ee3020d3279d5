package dev.sheaf.exec.arrow;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Decimal32 or Decimal64, as an extension of the integers that have their layout. Arrow Java has no vectors for them.
 * The type exists only in memory.
 */
public final class NarrowDecimal extends ArrowType.ExtensionType {
    private final ArrowType.Decimal decimal;

    public NarrowDecimal(int precision, int scale, int bitWidth) {
        decimal = new ArrowType.Decimal(precision, scale, bitWidth);
    }

    ArrowType.Decimal decimal() {
        return decimal;
    }

    @Override
    public ArrowType storageType() {
        return new ArrowType.Int(decimal.getBitWidth(), true);
    }

    @Override
    public FieldVector getNewVector(String name, FieldType type, BufferAllocator allocator) {
        return decimal.getBitWidth() == Integer.SIZE
                ? new IntVector(name, type, allocator)
                : new BigIntVector(name, type, allocator);
    }

    @Override
    public String extensionName() {
        return "sheaf.narrow_decimal";
    }

    @Override
    public boolean extensionEquals(ExtensionType other) {
        return other instanceof NarrowDecimal narrow && decimal.equals(narrow.decimal);
    }

    @Override
    public String serialize() {
        return decimal.toString();
    }

    @Override
    public ArrowType deserialize(ArrowType storageType, String serialized) {
        throw new UnsupportedOperationException("The type is not registered, so no file can name it");
    }

    @Override
    public String toString() {
        return decimal.toString();
    }
}
