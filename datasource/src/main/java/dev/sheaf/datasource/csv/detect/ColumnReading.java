package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * How to read one column of one file.
 *
 * @param type the narrowest that holds its values, or NULL if it has none
 * @param ambiguity why it cannot be read as that type without a guess, or null
 */
public record ColumnReading(
        int position,
        DataType type,
        Spelling spelling,
        @Nullable BadRow ambiguity) {}
