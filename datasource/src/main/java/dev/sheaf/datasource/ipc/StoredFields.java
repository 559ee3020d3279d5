package dev.sheaf.datasource.ipc;

import dev.sheaf.exec.arrow.NarrowDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Converts a schema that {@link SchemaCheck} has passed. Arrow's own conversion refuses one with a narrow decimal. */
final class StoredFields {
    private StoredFields() {}

    static List<Field> of(Schema schema) {
        return IntStream.range(0, schema.fieldsLength())
                .mapToObj(i -> field(schema.fields(i)))
                .toList();
    }

    private static Field field(org.apache.arrow.flatbuf.Field stored) {
        List<Field> children = IntStream.range(0, stored.childrenLength())
                .mapToObj(i -> field(stored.children(i)))
                .toList();
        var type = new FieldType(stored.nullable(), type(stored), encoding(stored.dictionary()), extension(stored));
        return new Field(Objects.requireNonNullElse(stored.name(), ""), type, children);
    }

    private static ArrowType type(org.apache.arrow.flatbuf.Field stored) {
        if (stored.typeType() == Type.Decimal
                && stored.type(new Decimal()) instanceof Decimal decimal
                && (decimal.bitWidth() == Integer.SIZE || decimal.bitWidth() == Long.SIZE)) {
            return new NarrowDecimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
        }
        return ArrowType.getTypeForField(stored);
    }

    private static @Nullable DictionaryEncoding encoding(org.apache.arrow.flatbuf.@Nullable DictionaryEncoding stored) {
        if (stored == null) {
            return null;
        }
        Int ids = stored.indexType();
        return new DictionaryEncoding(
                stored.id(),
                stored.isOrdered(),
                ids == null ? null : new ArrowType.Int(ids.bitWidth(), ids.isSigned()));
    }

    /** Of a field's metadata, only the name of its extension type bears on its values. */
    private static Map<String, String> extension(org.apache.arrow.flatbuf.Field stored) {
        var metadata = new HashMap<String, String>();
        for (int i = 0; i < stored.customMetadataLength(); i++) {
            KeyValue entry = stored.customMetadata(i);
            if (ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME.equals(entry.key())) {
                metadata.put(entry.key(), Objects.requireNonNullElse(entry.value(), ""));
            }
        }
        return metadata;
    }
}
