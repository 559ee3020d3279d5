package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.CsvMarks;
import dev.sheaf.datasource.csv.text.Dialect;
import dev.sheaf.datasource.csv.text.RowRules;
import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.text.TextOptions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.TypeKind;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the user said about some CSV files. Null, and an empty collection, leave a matter to detection. */
public record CsvOptions(
        TextOptions text, Syntax syntax, Layout layout, RowRules rules, Columns columns, Spelling spelling) {
    private static final int DEFAULT_MAX_LINE_SIZE = 2 << 20;
    private static final List<String> NAMES = List.of("""
            delim sep delimiter quote escape comment header skip names column_names columns types dtypes column_types
            all_varchar auto_detect nullstr null allow_quoted_nulls null_padding ignore_errors skip_blank_rows
            skip_initial_space units_row totals_row decimal_separator thousands dateformat date_format timestampformat
            timestamp_format encoding compression max_line_size maximum_line_size union_by_name sample_size
            strict_mode
            """.strip().split("\\s+"));

    /** A format that only says whether the day or the month comes first. */
    private static final Pattern PLAIN_DATE_FORMAT = Pattern.compile("%-?([dm])([/.-])%-?(?!\\1)[dm]\\2%[Yy]");

    record Syntax(
            @Nullable String delimiter,
            @Nullable Integer quote,
            @Nullable Integer escape,
            int comment,
            @Nullable Boolean skipInitialSpace,
            boolean strict,
            int maxLineSize) {}

    /** {@code skip} counts the lines above the table. */
    record Layout(
            @Nullable Boolean header,
            @Nullable Integer skip,
            @Nullable Boolean keepUnits,
            @Nullable Boolean keepTotals) {}

    /**
     * Names and types that replace the detected ones.
     *
     * @param declared all the columns, in their order
     * @param names of the first columns
     * @param leadingTypes of the first columns
     * @param namedTypes of any columns
     */
    record Columns(
            List<Field> declared,
            List<String> names,
            List<DataType> leadingTypes,
            List<Field> namedTypes,
            boolean allVarchar) {
        @Nullable
        DataType typeOf(int column, String name) {
            if (!declared.isEmpty()) {
                return declared.get(column).type();
            }
            if (column < leadingTypes.size()) {
                return leadingTypes.get(column);
            }
            return namedTypes.stream()
                    .filter(field -> field.name().equalsIgnoreCase(name))
                    .map(Field::type)
                    .findFirst()
                    .orElse(allVarchar ? DataType.VARCHAR : null);
        }
    }

    /** Files are typed as a whole, so {@code sample_size} can ask for nothing more. */
    public static CsvOptions parse(ReadOptions options) {
        options.requireKnown("CSV", NAMES);
        return new CsvOptions(
                TextOptions.parse(options),
                syntax(options),
                new Layout(
                        orDefault(options, options.flag("header").orElse(null), false),
                        orDefault(options, options.count("skip").orElse(null), 0),
                        choice(options, "units_row", "keep", "drop"),
                        choice(options, "totals_row", "keep", "drop")),
                new RowRules(
                        options.texts("nullstr", "null").orElse(List.of("")),
                        options.flag("null_padding").orElse(false),
                        options.flag("ignore_errors").orElse(false),
                        options.flag("skip_blank_rows").orElse(true),
                        options.flag("allow_quoted_nulls").orElse(null)),
                columns(options),
                spelling(options));
    }

    /** What is not given is left to detection, unless that is turned off. */
    private static <T> @Nullable T orDefault(ReadOptions options, @Nullable T given, T standard) {
        return given != null || options.flag("auto_detect").orElse(true) ? given : standard;
    }

    private static @Nullable Boolean choice(ReadOptions options, String name, String yes, String no) {
        String text = options.text(name).orElse(null);
        if (text != null && !text.equalsIgnoreCase(yes) && !text.equalsIgnoreCase(no)) {
            throw ReadOptions.invalid(name, "must be '" + yes + "' or '" + no + "', not '" + text + "'");
        }
        return text == null ? null : text.equalsIgnoreCase(yes);
    }

    private static Syntax syntax(ReadOptions options) {
        CsvMarks marks = CsvMarks.parse(options);
        return new Syntax(
                orDefault(options, marks.delimiter(), ","),
                orDefault(options, marks.quote(), (int) '"'),
                marks.escape(),
                Objects.requireNonNullElse(CsvMarks.character(options, "comment"), Dialect.NONE),
                options.flag("skip_initial_space").orElse(null),
                options.flag("strict_mode").orElse(true),
                options.count("max_line_size", "maximum_line_size").orElse(DEFAULT_MAX_LINE_SIZE));
    }

    private static Columns columns(ReadOptions options) {
        String[] types = {"types", "dtypes", "column_types"};
        boolean byPosition = options.get(types)
                .filter(value -> value.type().kind() == TypeKind.LIST)
                .isPresent();
        return new Columns(
                options.get("columns").isPresent() ? options.columns("columns") : options.target(),
                options.texts("names", "column_names").orElse(List.of()),
                byPosition
                        ? options.texts(types).orElseThrow().stream()
                                .map(options.typeNames())
                                .toList()
                        : List.of(),
                byPosition ? List.of() : options.columns(types),
                options.flag("all_varchar").orElse(false));
    }

    private static Spelling spelling(ReadOptions options) {
        String thousands = options.text("thousands").orElse(null);
        String dates = options.text("dateformat", "date_format").orElse(null);
        String timestamps = options.text("timestampformat", "timestamp_format").orElse(null);
        Convention order = null;
        if (dates != null && PLAIN_DATE_FORMAT.matcher(dates).matches()) {
            order = dates.indexOf('d') < dates.indexOf('m') ? Convention.DAY_FIRST : Convention.MONTH_FIRST;
            // Short years are recognized in fewer spellings than their format accepts.
            dates = dates.endsWith("y") ? dates : null;
        }
        return new Spelling(decimal(options, thousands), thousands, order, dates, timestamps);
    }

    private static @Nullable Convention decimal(ReadOptions options, @Nullable String thousands) {
        Boolean point = choice(options, "decimal_separator", ".", ",");
        if (".".equals(thousands) || ",".equals(thousands)) {
            if (point != null && point == ".".equals(thousands)) {
                throw ReadOptions.invalid("thousands", "must differ from decimal_separator");
            }
            point = ",".equals(thousands);
        }
        if (point == null) {
            return null;
        }
        return point ? Convention.DECIMAL_POINT : Convention.DECIMAL_COMMA;
    }
}
