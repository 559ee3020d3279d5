package dev.sheaf.datasource.json;

import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.text.TextOptions;
import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code read_json}.
 *
 * @param layout null to go by each file's start
 * @param records whether the keys of a row are the columns, or null to go by the rows
 * @param columns those that the user states or COPY fills, or none
 */
record JsonOptions(
        TextOptions text,
        @Nullable JsonLayout layout,
        boolean ignoreErrors,
        @Nullable Boolean records,
        List<Field> columns) {
    /** Every row is sampled, so {@code sample_size} can ask for nothing more. */
    private static final List<String> NAMES = List.of(
            "columns", "compression", "encoding", "format", "ignore_errors", "records", "sample_size", "union_by_name");

    static JsonOptions parse(ReadOptions given) {
        given.requireKnown("JSON", NAMES);
        boolean detectsRecords = given.text("records").orElse("auto").equalsIgnoreCase("auto");
        return new JsonOptions(
                TextOptions.parse(given),
                layout(given.text("format").orElse("auto")),
                given.flag("ignore_errors").orElse(false),
                detectsRecords ? null : given.flag("records").orElseThrow(),
                given.target().isEmpty() ? given.columns("columns") : given.target());
    }

    /** Without those that leave a file's survey the same. */
    JsonOptions ofSurvey() {
        return new JsonOptions(text, layout, ignoreErrors, null, List.of());
    }

    private static @Nullable JsonLayout layout(String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "auto" -> null;
            case "newline_delimited" -> JsonLayout.LINES;
            case "array" -> JsonLayout.ARRAY;
            case "unstructured" -> JsonLayout.SERIES;
            default ->
                throw ReadOptions.invalid("format", "must be one of auto, newline_delimited, array, unstructured");
        };
    }
}
