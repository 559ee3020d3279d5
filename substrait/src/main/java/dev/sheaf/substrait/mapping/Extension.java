package dev.sheaf.substrait.mapping;

import java.util.Locale;

/** The files that define functions: Substrait's standard ones, and Sheaf's own for everything else. */
public enum Extension {
    AGGREGATE_APPROX,
    AGGREGATE_GENERIC,
    ARITHMETIC,
    ARITHMETIC_DECIMAL,
    BOOLEAN,
    COMPARISON,
    DATETIME,
    LOGARITHMIC,
    ROUNDING,
    ROUNDING_DECIMAL,
    STRING,
    /** Its functions have the names and the meanings that they have in Sheaf's SQL. */
    SHEAF;

    public String urn() {
        return this == SHEAF
                ? "extension:dev.sheaf:functions"
                : "extension:io.substrait:functions_" + name().toLowerCase(Locale.ROOT);
    }
}
