package dev.sheaf.database.function;

import dev.sheaf.database.mapping.ValueReaders;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Reads the arguments of one call as the classes that its function declares. */
final class ArgumentReader {
    private final CallSite call;
    private final ValueReaders.Reader[] readers;

    ArgumentReader(Declaration declaration, CallSite call) {
        this.call = call;
        readers = new ValueReaders.Reader[call.arguments().size()];
        Arrays.setAll(
                readers,
                i -> ValueReaders.of(
                        call.type(i), declaration.parameters().get(i).javaClass(), TimeZone.UTC));
    }

    /** A list that the code may keep. */
    List<Object> read(Vector[] arguments, int row) {
        var values = new Object[readers.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = readers[i].read(arguments[i].get(row, call.type(i)));
        }
        return Arrays.asList(values);
    }
}
