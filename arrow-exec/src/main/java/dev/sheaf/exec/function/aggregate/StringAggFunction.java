package dev.sheaf.exec.function.aggregate;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code string_agg(x [, separator])}. Its state has the separator before every value, the first included. */
record StringAggFunction(String name) implements CollectingFunction {
    @Override
    public @Nullable Signature resolve(List<Argument> arguments) {
        if (arguments.isEmpty() || arguments.size() > 2) {
            return null;
        }
        if (arguments.size() == 2 && arguments.getLast().constant() == null) {
            throw new SheafException(ErrorKind.INVALID, "The separator of " + name + " must be a constant");
        }
        return new Signature(Collections.nCopies(arguments.size(), DataType.VARCHAR), DataType.VARCHAR);
    }

    @Override
    public boolean dependsOnOrder() {
        return true;
    }

    @Override
    public Accumulator accumulator(CallSite call, MemoryReservation memory) {
        Scalar written = call.arguments().size() == 1 ? Scalar.ofText(",") : call.constant(1);
        byte[] separator = Objects.requireNonNull(written).bytes();
        return new BytesAccumulator(memory) {
            @Override
            public void add(int[] groups, Vector[] arguments, Selection rows) {
                bytes.appendAll(groups, separator, arguments[0], rows);
            }

            @Override
            public void writeResults(int[] groups, int count, FlatVector results) {
                bytes.write(groups, count, separator.length, results);
            }
        };
    }
}
