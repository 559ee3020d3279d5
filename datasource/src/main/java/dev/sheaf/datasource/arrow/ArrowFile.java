package dev.sheaf.datasource.arrow;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** One version of a file, in a format that is read as Arrow. Thread-safe. */
public interface ArrowFile {
    StoredFile file();

    List<Column> columns();

    /** Empty if only a scan can tell. */
    OptionalLong rowCount();

    /** The number of consecutive runs of rows that can be read independently. */
    int sections();

    /** About what it holds on the heap, its schema aside. */
    default long ownBytes() {
        return MetadataSize.FILE_BYTES;
    }

    /** About what its schema holds on the heap. Files whose {@link #columns} are one object share that. */
    default long schemaBytes() {
        return columns().stream()
                .mapToLong(column -> MetadataSize.ofColumn(column.field()))
                .sum();
    }

    default long heapBytes() {
        return ownBytes() + schemaBytes();
    }

    /** Opens a reader of just {@code columns}, which ascend. Its types must cast to those of the columns. */
    ArrowReader open(int section, List<Integer> columns, BufferAllocator allocator) throws IOException;

    /** {@code refusal} says why the column cannot be read, or is null if it can. */
    record Column(Field field, @Nullable String refusal) {
        public static Column of(org.apache.arrow.vector.types.pojo.Field field, DictionaryProvider dictionaries) {
            try {
                return new Column(new Field(field.getName(), ArrowTypes.type(field, dictionaries)), null);
            } catch (SheafException e) {
                return new Column(new Field(field.getName(), DataType.NULL), e.getMessage());
            }
        }
    }

    /** Names the file in a failure of the code that reads it. */
    static SheafException explain(StoredFile file, Exception failure) {
        return switch (failure) {
            case SheafException known when known.kind() == ErrorKind.FILE -> known;
            case SheafException known -> file.error(known.kind(), String.valueOf(known.getMessage()), known);
            case IOException io -> file.error(ErrorKind.FILE, FileErrors.reason(io), io);
            default -> file.error(ErrorKind.FILE, "it is corrupt: " + failure.getMessage(), failure);
        };
    }
}
