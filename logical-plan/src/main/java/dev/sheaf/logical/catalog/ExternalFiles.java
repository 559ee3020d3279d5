package dev.sheaf.logical.catalog;

import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE EXTERNAL TABLE says about its files.
 *
 * @param format in lower case, or null to go by extension
 * @param fields all the columns, or none if they are not declared
 * @param partitions the columns that the names of folders give. One whose type is not declared has the type NULL
 * @param options under the names that the format's reader and writer have for them
 */
public record ExternalFiles(
        String location,
        @Nullable String format,
        List<Field> fields,
        List<Field> partitions,
        Map<String, String> options) {
    /** Files about which nothing more is said. */
    public static ExternalFiles at(String location, @Nullable String format) {
        return new ExternalFiles(location, format, List.of(), List.of(), Map.of());
    }
}
