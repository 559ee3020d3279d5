package dev.sheaf.exec.arrow;

import java.util.function.IntFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * One record batch, as the fields of a {@link BatchImport}. It stands for one state of its vectors and dictionaries, and
 * so equals no other: vectors that are filled again need a new one.
 */
public final class ArrowRows {
    private final int count;
    private final IntFunction<@Nullable FieldVector> vectors;
    private final DictionaryProvider dictionaries;

    /** {@code vectors} gives a field's vector, or null for a column of NULLs. */
    public ArrowRows(int count, IntFunction<@Nullable FieldVector> vectors, DictionaryProvider dictionaries) {
        this.count = count;
        this.vectors = vectors;
        this.dictionaries = dictionaries;
    }

    public static ArrowRows of(VectorSchemaRoot root, DictionaryProvider dictionaries) {
        return new ArrowRows(root.getRowCount(), root::getVector, dictionaries);
    }

    public int count() {
        return count;
    }

    public @Nullable FieldVector vector(int field) {
        return vectors.apply(field);
    }

    public DictionaryProvider dictionaries() {
        return dictionaries;
    }
}
