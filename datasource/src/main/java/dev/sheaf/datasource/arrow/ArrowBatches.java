package dev.sheaf.datasource.arrow;

import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.arrow.ColumnImport;
import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** One Arrow record batch, of any length, as a series of the engine's batches, whose columns are copied on demand. */
public final class ArrowBatches implements LazyBatch {
    private final List<Field> fields;
    private final IntFunction<@Nullable FieldVector> vectors;
    private final DictionaryProvider dictionaries;
    private final MemoryReservation memory;
    private final Map<Integer, Function<Selection, Vector>> columns = new HashMap<>();
    private int from;
    private int size;

    private ArrowBatches(
            List<Field> fields,
            IntFunction<@Nullable FieldVector> vectors,
            DictionaryProvider dictionaries,
            MemoryReservation memory) {
        this.fields = fields;
        this.vectors = vectors;
        this.dictionaries = dictionaries;
        this.memory = memory;
    }

    /** Lends every row and column of {@code root} to {@code consumer}, in the types that {@link ArrowTypes} gives. */
    public static void forEach(
            VectorSchemaRoot root,
            DictionaryProvider dictionaries,
            MemoryReservation memory,
            Consumer<Batch> consumer) {
        List<Field> fields = ArrowTypes.fields(root.getSchema(), dictionaries);
        offer(fields, root::getVector, root.getRowCount(), dictionaries, memory, batch -> {
            Selection rows = Selection.first(batch.size());
            var columns = new Vector[fields.size()];
            Arrays.setAll(columns, field -> batch.decode(field, rows));
            consumer.accept(new Batch(columns, rows));
            return true;
        });
    }

    /**
     * Offers rows until {@code output} returns false, and returns whether it still wants more.
     *
     * @param vectors gives a field's vector, which is cast if it has another type, or null for a column of NULLs
     * @param memory whose owner pays for the copies, until this returns
     */
    public static boolean offer(
            List<Field> fields,
            IntFunction<@Nullable FieldVector> vectors,
            int rowCount,
            DictionaryProvider dictionaries,
            MemoryReservation memory,
            Predicate<LazyBatch> output) {
        try (MemoryReservation copies = memory.sibling()) {
            var batch = new ArrowBatches(fields, vectors, dictionaries, copies);
            for (; batch.from < rowCount; batch.from += batch.size) {
                batch.size = Math.min(Batch.CAPACITY, rowCount - batch.from);
                if (!output.test(batch)) {
                    return false;
                }
            }
            return true;
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Vector decode(int field, Selection rows) {
        return columns.computeIfAbsent(field, _ -> open(fields.get(field), vectors.apply(field)))
                .apply(rows);
    }

    private Function<Selection, Vector> open(Field field, @Nullable FieldVector vector) {
        DataType stored = vector == null ? DataType.NULL : ArrowTypes.type(vector.getField(), dictionaries);
        if (vector == null || stored.equals(DataType.NULL)) {
            var nulls = new ConstantVector(Scalar.nullOf(field.type()));
            return _ -> nulls;
        }
        ColumnImport column = ColumnImport.of(vector, dictionaries, memory);
        if (stored.equals(field.type())) {
            return _ -> column.readBatch(from, size);
        }
        BoundExpr input = new BoundExpr.Input(0, field.name(), stored);
        Evaluator cast =
                Evaluator.compile(new BoundExpr.Call(new Operation.Cast(false), List.of(input), field.type()), memory);
        return rows -> cast.evaluate(new Vector[] {column.readBatch(from, size)}, rows);
    }
}
