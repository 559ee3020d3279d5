package dev.sheaf.database.function;

import dev.sheaf.exec.arrow.ArrowColumns;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.arrow.ChargedAllocators;
import dev.sheaf.exec.arrow.ColumnImport;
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
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Runs code that is written on Arrow's vectors. The live rows go to it packed, so it sees no row that a filter or a
 * CASE has excluded. Nothing closes a kernel, so all Arrow memory lives for one call.
 */
final class ArrowKernel implements Kernel {
    private final BiConsumer<VectorSchemaRoot, FieldVector> code;
    private final MemoryReservation memory;
    private final Schema parameters;
    private final org.apache.arrow.vector.types.pojo.Field resultField;
    private final FlatVector[] packed;

    /** For each live row, its position among the packed. */
    private final int[] positions;

    ArrowKernel(BiConsumer<VectorSchemaRoot, FieldVector> code, CallSite call, MemoryReservation memory) {
        this.code = code;
        this.memory = memory;
        List<DataType> types = call.arguments().stream().map(Argument::type).toList();
        parameters = new Schema(IntStream.range(0, types.size())
                .mapToObj(i -> ArrowColumns.field(new Field("argument" + (i + 1), types.get(i))))
                .toList());
        resultField = ArrowColumns.field(new Field("result", call.result()));
        packed = FlatVector.allocate(types, memory);
        positions = memory.ints(Batch.CAPACITY);
    }

    @Override
    public void apply(FlatVector[] arguments, Selection rows, FlatVector result) {
        int count = rows.count();
        try (MemoryReservation scratch = memory.sibling();
                BufferAllocator allocator = ChargedAllocators.create(scratch);
                VectorSchemaRoot inputs = VectorSchemaRoot.create(parameters, allocator);
                FieldVector output = resultField.createVector(allocator)) {
            for (int i = 0; i < arguments.length; i++) {
                packed[i].reset();
                packed[i].append(arguments[i], rows, 0);
                ArrowColumns.fill(inputs.getVector(i), packed[i], count);
            }
            inputs.setRowCount(count);
            output.setInitialCapacity(count);
            output.allocateNew();
            code.accept(inputs, output);
            output.setValueCount(count);
            unpack(ColumnImport.of(output, ArrowTypes.NO_DICTIONARIES, scratch).read(0, count), rows, result);
        }
    }

    private void unpack(FlatVector values, Selection rows, FlatVector result) {
        for (int i = 0; i < rows.count(); i++) {
            positions[rows.rows()[i]] = i;
        }
        result.assign(DictionaryVector.view(values, positions), rows);
    }
}
