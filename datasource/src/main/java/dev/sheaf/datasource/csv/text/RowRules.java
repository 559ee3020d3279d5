package dev.sheaf.datasource.csv.text;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which records are rows, and which of their fields are NULL.
 *
 * @param nullPadding whether a short row is completed with NULLs
 * @param ignoreErrors whether a row that does not fit is left out
 * @param skipBlankRows whether a record of bare delimiters is left out, as an empty line is
 * @param quotedNulls whether a quoted field can be NULL, or null to go by the file
 */
public record RowRules(
        List<String> nullStrings,
        boolean nullPadding,
        boolean ignoreErrors,
        boolean skipBlankRows,
        @Nullable Boolean quotedNulls) {}
