package dev.sheaf.database.function;

import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.arrow.BatchExport;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.arrow.LentAllocator;
import dev.sheaf.exec.function.BatchTransform;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.extension.ArrowOperator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One of the application's operators, and what it is lent.
 *
 * <p>The rest of the pipeline runs inside {@link #emit}, so its failures and its wish to stop unwind through the
 * application's code, which may wrap or swallow them. They are noted on the way in, and decide how the call ends.
 */
final class OpenOperator implements BatchTransform.Instance, ArrowOperator.Context {
    private final String culprit;
    private final List<Field> outputs;
    private final BatchTransform.Output output;
    private final MemoryReservation memory;
    private final BufferAllocator allocator;
    private final BatchExport export;
    private final BatchImport columns;
    private ArrowOperator operator = _ -> {};

    /** The thread that is in a call which may emit. */
    private @Nullable Thread caller;

    /** Why rows that it emitted were lost. */
    private @Nullable Throwable failure;

    private boolean isStopped;

    private OpenOperator(UserOperator definition, BatchTransform.Output output, MemoryReservation memory) {
        this.culprit = UserOperator.culprit(definition.name());
        this.outputs = definition.outputs();
        this.output = output;
        this.memory = memory;
        allocator = new LentAllocator(memory);
        export = new BatchExport(definition.inputs(), memory);
        columns = new BatchImport(outputs, memory);
    }

    static OpenOperator open(UserOperator definition, BatchTransform.Output output, MemoryReservation memory) {
        var open = new OpenOperator(definition, output, memory);
        try {
            open.call(() ->
                    open.operator = Objects.requireNonNull(definition.factory().open(open), "open gave null"));
            return open;
        } catch (RuntimeException | Error e) {
            try (open) {
                throw e;
            }
        }
    }

    @Override
    public void push(Batch batch) {
        // A root of its own each time, since the application may close it.
        try (VectorSchemaRoot input = VectorSchemaRoot.create(export.schema(), allocator)) {
            export.write(batch, input);
            call(() -> operator.push(input));
        }
    }

    @Override
    public void finish() {
        call(operator::finish);
    }

    private void call(UserCode.Action code) {
        if (isStopped) {
            return;
        }
        caller = Thread.currentThread();
        try {
            UserCode.run(culprit, code);
        } catch (SheafException e) {
            if (failure == null && !isStopped) {
                throw e;
            }
        } finally {
            caller = null;
        }
        switch (failure) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }

    @Override
    public void close() {
        try (memory) {
            UserCode.run(culprit, () -> {
                try (allocator) {
                    operator.close();
                }
            });
        }
    }

    @Override
    public Schema inputSchema() {
        return export.schema();
    }

    @Override
    public BufferAllocator allocator() {
        return allocator;
    }

    @Override
    public boolean isCancelled() {
        return isStopped || !output.isWanted();
    }

    @Override
    public void emit(VectorSchemaRoot batch) {
        emit(batch, ArrowTypes.NO_DICTIONARIES);
    }

    @Override
    public void emit(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
        if (!Thread.currentThread().equals(caller)) {
            throw new IllegalStateException("Only the thread that is in open, push or finish may emit");
        }
        try {
            isStopped = isCancelled() || !pass(UserCode.call(culprit, () -> declaredColumns(batch, dictionaries)));
        } catch (RuntimeException | Error e) {
            failure = e;
            isStopped = true;
            throw e;
        }
        if (isStopped) {
            throw new CancellationException("The query wants no more rows");
        }
    }

    /** Returns whether more rows are wanted. */
    private boolean pass(ArrowRows rows) {
        for (long row = 0; row < rows.count(); row += Batch.CAPACITY) {
            int from = (int) row;
            int count = Math.min(Batch.CAPACITY, rows.count() - from);
            if (!output.push(UserCode.call(culprit, () -> columns.read(rows, from, count)))) {
                return false;
            }
        }
        return true;
    }

    private ArrowRows declaredColumns(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
        List<FieldVector> vectors =
                outputs.stream().map(field -> find(field, batch, dictionaries)).toList();
        return new ArrowRows(batch.getRowCount(), vectors::get, dictionaries);
    }

    private static FieldVector find(Field field, VectorSchemaRoot batch, DictionaryProvider dictionaries) {
        List<FieldVector> named = batch.getFieldVectors().stream()
                .filter(vector -> field.name().equals(vector.getName()))
                .toList();
        if (named.size() != 1) {
            throw new SheafException(
                    ErrorKind.EXTENSION,
                    "a batch needs one column \"" + field.name() + "\", but has "
                            + batch.getFieldVectors().stream()
                                    .map(FieldVector::getName)
                                    .toList());
        }
        DataType type = ArrowTypes.type(named.getFirst().getField(), dictionaries);
        if (!type.equals(field.type()) && !type.equals(DataType.NULL)) {
            throw new SheafException(
                    ErrorKind.EXTENSION,
                    "the column \"" + field.name() + "\" is declared as " + field.type() + ", but a batch has " + type);
        }
        return named.getFirst();
    }
}
