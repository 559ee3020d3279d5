package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.StoredFile;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of which nothing is known but its version, and the values of some columns, by their names. */
public record BareFile(StoredFile file, Map<String, Scalar> constants) implements ListedFile {
    @Override
    public StoredFile locate() {
        return file;
    }

    @Override
    public long rowCount() {
        return UNCOUNTED;
    }

    @Override
    public @Nullable Scalar constant(ListedField column) {
        return constants.get(column.name());
    }

    @Override
    public Bounds bounds(ListedField field) {
        Scalar value = constant(field);
        return value == null ? Bounds.UNKNOWN : Bounds.of(value);
    }

    @Override
    public BitSet deletedRows() {
        return new BitSet();
    }
}
