package dev.sheaf.exec.expr;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * The immutable arguments of a call, which remember their hash. A pass that looks up each call of
 * {@code a + b + c + ...} in a map would otherwise hash the rest of the chain again at every level.
 */
public class ArgumentList<T> extends AbstractList<T> implements RandomAccess {
    private final List<T> arguments;

    /** Zero until it is computed. Threads that race compute the same value. */
    private int hash;

    ArgumentList(List<T> arguments) {
        this.arguments = List.copyOf(arguments);
    }

    public static <T> List<T> of(List<T> arguments) {
        return arguments instanceof ArgumentList ? arguments : new ArgumentList<>(arguments);
    }

    @Override
    public T get(int index) {
        return arguments.get(index);
    }

    @Override
    public int size() {
        return arguments.size();
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = arguments.hashCode();
        }
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArgumentList<?> list
                ? hashCode() == list.hashCode() && arguments.equals(list.arguments)
                : arguments.equals(other);
    }
}
