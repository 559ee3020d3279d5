package dev.sheaf.storage;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Lets the many files of a table hold one copy of the schema that they share. It keeps nothing alive. Thread-safe. */
public final class Interner<T> {
    private final Map<T, WeakReference<T>> known = new WeakHashMap<>();

    /** The first object equal to {@code value} that is still in use. */
    public synchronized T intern(T value) {
        WeakReference<T> reference = known.get(value);
        T first = reference == null ? null : reference.get();
        if (first != null) {
            return first;
        }
        known.put(value, new WeakReference<>(value));
        return value;
    }
}
