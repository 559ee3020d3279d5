package dev.sheaf.database.function;

import dev.sheaf.exec.arrow.ArrowColumns;
import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.arrow.BatchExport;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.arrow.LentAllocator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Runs code that is written on Arrow's vectors. The live rows go to it packed, so it sees no row that a filter or a
 * CASE has excluded. Nothing closes a kernel, so all Arrow memory lives for one call.
 */
final class ArrowKernel implements Kernel {
    private final BiConsumer<VectorSchemaRoot, FieldVector> code;
    private final MemoryReservation memory;
    private final BatchExport parameters;
    private final BatchImport results;
    private final org.apache.arrow.vector.types.pojo.Field resultField;

    /** For each live row, its position among the packed. */
    private final int[] positions;

    ArrowKernel(BiConsumer<VectorSchemaRoot, FieldVector> code, CallSite call, MemoryReservation memory) {
        this.code = code;
        this.memory = memory;
        List<DataType> types = call.arguments().stream().map(Argument::type).toList();
        parameters = new BatchExport(
                IntStream.range(0, types.size())
                        .mapToObj(i -> new Field("argument" + (i + 1), types.get(i)))
                        .toList(),
                memory);
        var result = new Field("result", call.result());
        resultField = ArrowColumns.field(result);
        results = new BatchImport(List.of(result), memory);
        positions = memory.ints(Batch.CAPACITY);
    }

    @Override
    public void apply(FlatVector[] arguments, Selection rows, FlatVector result) {
        int count = rows.count();
        try (MemoryReservation scratch = memory.sibling();
                BufferAllocator allocator = new LentAllocator(scratch);
                VectorSchemaRoot inputs = VectorSchemaRoot.create(parameters.schema(), allocator);
                FieldVector output = resultField.createVector(allocator)) {
            parameters.write(new Batch(arguments, rows), inputs);
            output.setInitialCapacity(count);
            output.allocateNew();
            code.accept(inputs, output);
            output.setValueCount(count);
            var values = new ArrowRows(count, _ -> output, ArrowTypes.NO_DICTIONARIES);
            unpack(results.read(values, 0, count).column(0), rows, result);
        }
    }

    private void unpack(Vector values, Selection rows, FlatVector result) {
        for (int i = 0; i < rows.count(); i++) {
            positions[rows.rows()[i]] = values.ids()[i];
        }
        result.assign(DictionaryVector.view(values.base(), positions), rows);
    }
}
