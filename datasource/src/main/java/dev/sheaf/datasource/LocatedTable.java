package dev.sheaf.datasource;

import dev.sheaf.logical.catalog.NamedColumns;
import dev.sheaf.logical.catalog.Table;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table whose files have been listed, and which reads them only as far as a query needs. Every form that it gives has
 * the same files. For one thread.
 */
public final class LocatedTable {
    private final Supplier<Table> opener;
    private final Function<NamedColumns, Optional<Table>> shortcut;
    private @Nullable Table whole;

    /** @param shortcut gives a table with those columns, where that takes less than opening the whole */
    LocatedTable(Supplier<Table> opener, Function<NamedColumns, Optional<Table>> shortcut) {
        this.opener = opener;
        this.shortcut = shortcut;
    }

    /** It has at least those of {@code columns} that exist. */
    public Table with(NamedColumns columns) {
        return shortcut.apply(columns).orElseGet(this::whole);
    }

    private Table whole() {
        if (whole == null) {
            whole = opener.get();
        }
        return whole;
    }
}
