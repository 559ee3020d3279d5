package dev.sheaf.logical.catalog;

import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All the columns that a query can name in a table. Whoever opens the table may then leave out the others, and so need
 * not find out what they are.
 *
 * @param names null if the query may read any
 */
public record NamedColumns(@Nullable Set<String> names) {
    public static final NamedColumns ANY = new NamedColumns(null);

    public boolean areAmong(Collection<String> columns) {
        return names != null && names.stream().allMatch(name -> columns.stream().anyMatch(name::equalsIgnoreCase));
    }
}
