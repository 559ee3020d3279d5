package dev.sheaf.logical.catalog;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where NULL sorts if ORDER BY does not say: the values of the setting {@code default_null_order}. */
public enum DefaultNullOrder {
    NULLS_FIRST,
    NULLS_LAST,
    NULLS_FIRST_ON_ASC_LAST_ON_DESC,
    NULLS_LAST_ON_ASC_FIRST_ON_DESC;

    public static final String SETTING = "default_null_order";

    /** PostgreSQL's: NULL is the largest value. */
    public static final DefaultNullOrder DEFAULT = NULLS_LAST_ON_ASC_FIRST_ON_DESC;

    public static @Nullable DefaultNullOrder parse(String text) {
        String name = text.replace(' ', '_');
        return Arrays.stream(values())
                .filter(order -> order.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    public boolean putsNullsFirst(boolean descending) {
        return this == NULLS_FIRST
                || this == (descending ? NULLS_LAST_ON_ASC_FIRST_ON_DESC : NULLS_FIRST_ON_ASC_LAST_ON_DESC);
    }
}
