package dev.sheaf.database.function;

import dev.sheaf.extension.Aggregator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The code of a user's function. A list of arguments holds null for NULL. */
public sealed interface Body {
    record PerValue(Function<List<Object>, @Nullable Object> code) implements Body {}

    record PerBatch(BiConsumer<VectorSchemaRoot, FieldVector> code) implements Body {}

    /** {@code input} makes the aggregator's value of a row's arguments. */
    record Fold(Aggregator<?, ?, ?> code, Function<List<Object>, Object> input) implements Body {}
}
