package dev.sheaf.sql.bind;

import dev.sheaf.exec.limit.ColumnCount;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The columns of a {@link Namespace}. Most are searched a few times, and those that are searched often get an index. */
final class Entries extends AbstractList<Namespace.Entry> implements RandomAccess {
    private static final int SEARCHES_BEFORE_INDEXING = 32;

    private final List<Namespace.Entry> entries;
    private int searches;
    private @Nullable NameIndex<Namespace.Entry> index;

    Entries(List<Namespace.Entry> entries) {
        ColumnCount.check(entries.size());
        this.entries = entries;
    }

    List<Namespace.Entry> named(Name name) {
        // The empty list is shared between threads, and so must not change.
        if (index == null && !isEmpty() && ++searches > SEARCHES_BEFORE_INDEXING) {
            index = new NameIndex<>(entries, Namespace.Entry::name);
        }
        return index == null ? name.select(entries, Namespace.Entry::name) : index.select(name);
    }

    @Override
    public Namespace.Entry get(int position) {
        return entries.get(position);
    }

    @Override
    public int size() {
        return entries.size();
    }
}
