package dev.sheaf.xlsx;

import dev.sheaf.datasource.format.ReadOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code read_xlsx}. Null leaves a matter to detection.
 *
 * @param sheet null for the first that is visible
 * @param ignoreErrors whether a cell that shows an error, or a formula without a result, is NULL
 */
record XlsxOptions(
        @Nullable String sheet,
        CellRange range,
        @Nullable Boolean header,
        boolean allVarchar,
        boolean ignoreErrors,
        boolean stopAtEmpty,
        @Nullable Boolean skipBlankRows,
        @Nullable Boolean keepTotals) {
    private static final List<String> NAMES = List.of(
            "sheet",
            "range",
            "header",
            "all_varchar",
            "ignore_errors",
            "stop_at_empty",
            "skip_blank_rows",
            "totals_row",
            "union_by_name");

    static XlsxOptions parse(ReadOptions given) {
        given.requireKnown("XLSX", NAMES);
        return new XlsxOptions(
                given.text("sheet").orElse(null),
                given.text("range").map(CellRange::parse).orElse(CellRange.ALL),
                given.flag("header").orElse(null),
                given.flag("all_varchar").orElse(false),
                given.flag("ignore_errors").orElse(false),
                given.flag("stop_at_empty").orElse(false),
                given.flag("skip_blank_rows").orElse(null),
                given.text("totals_row").map(XlsxOptions::keepsTotals).orElse(null));
    }

    private static boolean keepsTotals(String choice) {
        if (!choice.equalsIgnoreCase("keep") && !choice.equalsIgnoreCase("drop")) {
            throw ReadOptions.invalid("totals_row", "must be 'keep' or 'drop', not '" + choice + "'");
        }
        return choice.equalsIgnoreCase("keep");
    }
}
