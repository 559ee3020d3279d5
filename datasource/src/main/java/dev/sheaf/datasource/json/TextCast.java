package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CAST from text to one type, a value at a time. Belongs to one worker. */
final class TextCast {
    private final DataType type;
    private final MemoryReservation memory;
    private final BytesVector text;
    private final FlatVector result;
    private @Nullable Kernel kernel;

    TextCast(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        text = new BytesVector(1, memory);
        result = FlatVector.allocate(type, 1, memory);
    }

    Scalar apply(JsonRows rows, String value) {
        byte[] bytes = JsonRows.utf8(value);
        return apply(rows, bytes, 0, bytes.length);
    }

    /** @throws BadRow at the current token of {@code rows}, if the text is no value of the type */
    Scalar apply(JsonRows rows, byte[] value, int from, int to) {
        if (kernel == null) {
            kernel = Casts.function(false, rows.zone())
                    .kernel(new CallSite(List.of(Argument.of(DataType.VARCHAR)), type), memory);
        }
        text.reset();
        text.set(0, value, from, to - from);
        result.reset();
        try {
            kernel.apply(new FlatVector[] {text}, Selection.first(1), result);
        } catch (SheafException e) {
            if (e.kind() == ErrorKind.RESOURCE) {
                throw e;
            }
            throw rows.fault("cannot convert " + BadRow.show(text.getText(0)) + " to " + type);
        }
        return result.get(0, type);
    }
}
