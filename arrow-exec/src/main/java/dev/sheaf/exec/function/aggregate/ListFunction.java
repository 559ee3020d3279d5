package dev.sheaf.exec.function.aggregate;

import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code list(x)}: every value, NULLs included. */
record ListFunction(String name) implements CollectingFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        List<DataType> types = arguments.stream().map(Argument::type).toList();
        return types.size() == 1 ? new Signature(types, DataType.list(types.getFirst())) : null;
    }

    @Override
    public boolean dependsOnOrder() {
        return true;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        var writer = new NestedWriter(memory);
        DataType type = call.type(0);
        return new BytesAccumulator(memory) {
            @Override
            public void add(int[] groups, Vector[] arguments, Selection selection) {
                int[] rows = selection.rows();
                for (int i = 0; i < selection.count(); i++) {
                    bytes.append(groups[rows[i]], writer.add(arguments[0], rows[i], type));
                }
            }

            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                bytes.write(groups, count, 0, results);
            }
        };
    }
}
