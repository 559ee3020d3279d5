package dev.sheaf.datasource.ipc;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.jspecify.annotations.Nullable;

/**
 * Walks a stored schema before Arrow converts it. Arrow trusts every count and recurses without limit, and in a
 * FlatBuffer a field can be its own child, or every child of every other.
 */
final class SchemaCheck {
    /** Counts down by what each part would take if nothing were stored twice. Writers share a few names at most. */
    private long bytesLeft;

    private SchemaCheck(long bytes) {
        bytesLeft = 16 * bytes;
    }

    static void check(Schema schema) {
        var check = new SchemaCheck(schema.getByteBuffer().capacity());
        check.countMetadata(schema.customMetadataLength(), schema::customMetadata);
        for (int i = 0; i < schema.fieldsLength(); i++) {
            check.visit(schema.fields(i), 0);
        }
    }

    private void visit(Field field, int depth) {
        // A map takes two levels here, and one in SQL.
        if (depth > 2 * DataType.MAX_DEPTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "its schema is nested too deeply: the limit is " + DataType.MAX_DEPTH + " levels");
        }

        count(field.name());
        countMetadata(field.customMetadataLength(), field::customMetadata);
        if (field.typeType() == Type.Union) {
            spend(Integer.toUnsignedLong(((Union) field.type(new Union())).typeIdsLength()) * Integer.BYTES);
        }
        spend(Integer.toUnsignedLong(field.childrenLength()) * Integer.BYTES);
        for (int i = 0; i < field.childrenLength(); i++) {
            visit(field.children(i), depth + 1);
        }
    }

    private void countMetadata(int entries, IntFunction<KeyValue> entry) {
        for (int i = 0; i < entries; i++) {
            count(entry.apply(i).key());
            count(entry.apply(i).value());
        }
    }

    private void count(@Nullable String text) {
        spend(Long.SIZE + (text == null ? 0L : text.length()));
    }

    private void spend(long bytes) {
        bytesLeft -= bytes;
        if (bytesLeft < 0) {
            throw new IllegalArgumentException("its schema describes more than its bytes can hold");
        }
    }
}
