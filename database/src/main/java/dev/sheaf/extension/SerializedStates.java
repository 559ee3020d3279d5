package dev.sheaf.extension;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import org.jspecify.annotations.Nullable;

/** The default encoding of an {@link Aggregator}'s state. */
final class SerializedStates {
    private SerializedStates() {}

    static byte[] write(Object state) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var output = new ObjectOutputStream(bytes)) {
            output.writeObject(state);
        }
        return bytes.toByteArray();
    }

    /** Takes classes from {@code loader}, since the application's may be invisible to Sheaf's own. */
    static Object read(byte[] bytes, @Nullable ClassLoader loader) throws IOException {
        try (var input = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, loader);
            }
        }) {
            return input.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException("A class of the state is missing: " + e.getMessage(), e);
        }
    }
}
