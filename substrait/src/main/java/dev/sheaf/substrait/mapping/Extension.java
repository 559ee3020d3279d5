package dev.sheaf.substrait.mapping;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** The files that define functions: Substrait's standard ones, and Sheaf's own for everything else. */
public enum Extension {
    AGGREGATE_APPROX,
    AGGREGATE_DECIMAL_OUTPUT,
    AGGREGATE_GENERIC,
    ARITHMETIC,
    ARITHMETIC_DECIMAL,
    BOOLEAN,
    COMPARISON,
    DATETIME,
    GEOMETRY,
    LIST,
    LOGARITHMIC,
    ROUNDING,
    ROUNDING_DECIMAL,
    SET,
    STRING,
    /** Its functions have the names and the meanings that they have in Sheaf's SQL. */
    SHEAF;

    private static final Pattern SUBSTRAITS_OWN = Pattern.compile(
            "extension:io\\.substrait:.*|https?://(substrait\\.io|(github|raw\\.githubusercontent)\\.com/substrait-io/substrait)/.*");

    /** Whether a URN, or an older plan's URI, is one of the standard files. Isthmus gave only their paths. */
    public static boolean isStandard(String source) {
        String file = source.substring(source.lastIndexOf('/') + 1);
        return SUBSTRAITS_OWN.matcher(source).matches()
                || (!source.contains(":")
                        && Arrays.stream(values()).anyMatch(each -> file.equals(each.id() + ".yaml")));
    }

    private String id() {
        return "functions_" + name().toLowerCase(Locale.ROOT);
    }

    public String urn() {
        return this == SHEAF ? "extension:dev.sheaf:functions" : "extension:io.substrait:" + id();
    }
}
