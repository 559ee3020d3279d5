package dev.sheaf.logical.builder;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the types that a statement wants for its parameters. Each is bound as a NULL of its own, and the first type to which
 * binding converts that very NULL is the answer. For one thread.
 */
public final class ParameterProbe {
    private static final ScopedValue<ParameterProbe> CURRENT = ScopedValue.newInstance();

    private final List<Scalar> values;
    private final IdentityHashMap<Scalar, DataType> wanted = new IdentityHashMap<>();

    public ParameterProbe(int count) {
        values =
                Stream.generate(() -> Scalar.nullOf(DataType.NULL)).limit(count).toList();
    }

    /** To bind the statement with. */
    public List<Scalar> values() {
        return values;
    }

    public <T> T watch(Supplier<T> binding) {
        return ScopedValue.where(CURRENT, this).call(binding::get);
    }

    static void noteConversion(Scalar nullValue, DataType type) {
        if (CURRENT.isBound()) {
            CURRENT.get().wanted.putIfAbsent(nullValue, type);
        }
    }

    /** Empty if nothing in the statement calls for a type. */
    public Optional<DataType> typeOf(int parameter) {
        return Optional.ofNullable(wanted.get(values.get(parameter)));
    }
}
