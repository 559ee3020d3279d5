package dev.sheaf.datasource.csv.value;

import org.jspecify.annotations.Nullable;

/**
 * How values are written, as far as that is known. Null leaves a question open.
 *
 * @param thousands the mark between groups of digits, or empty for none
 * @param dateFormat in the codes of {@code strptime}, as is {@code timestampFormat}
 */
public record Spelling(
        @Nullable Convention decimal,
        @Nullable String thousands,
        @Nullable Convention order,
        @Nullable String dateFormat,
        @Nullable String timestampFormat) {
    public static final Spelling UNKNOWN = new Spelling(null, null, null, null, null);
}
