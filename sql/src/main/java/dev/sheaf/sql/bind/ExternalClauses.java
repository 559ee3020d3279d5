package dev.sheaf.sql.bind;

import dev.sheaf.logical.builder.Relations;
import dev.sheaf.sql.parser.SqlParser.ExternalClauseContext;
import dev.sheaf.sql.parser.SqlParser.ExternalOptionContext;
import dev.sheaf.sql.parser.SqlParser.FormatClauseContext;
import dev.sheaf.sql.parser.SqlParser.LocationClauseContext;
import dev.sheaf.sql.parser.SqlParser.OptionsClauseContext;
import dev.sheaf.sql.parser.SqlParser.PartitionClauseContext;
import dev.sheaf.sql.parser.SqlParser.PartitionColumnContext;
import dev.sheaf.sql.parser.SqlParser.SortKeyContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * DataFusion's clauses of CREATE EXTERNAL TABLE and COPY, which come in any order.
 *
 * @param format in lower case
 * @param options under the names that {@code read_csv}, COPY and their like have for them
 */
record ExternalClauses(
        @Nullable String format,
        @Nullable String location,
        List<SortKeyContext> order,
        List<PartitionColumnContext> partitions,
        Map<String, String> options) {
    private static final Map<String, String> OWN_NAMES = Map.of(
            "has_header",
            "header",
            "delim",
            "delimiter",
            "null_value",
            "nullstr",
            "truncated_rows",
            "null_padding",
            "max_row_group_size",
            "row_group_size",
            "date_format",
            "dateformat",
            "timestamp_format",
            "timestampformat");

    /** These ask for what is always done: line breaks may stand in quotes, and types come from all the rows. */
    private static final Set<String> NEEDLESS = Set.of("newlines_in_values", "schema_infer_max_rec");

    static ExternalClauses of(List<ExternalClauseContext> clauses) {
        FormatClauseContext format = single(clauses, FormatClauseContext.class, "STORED AS");
        LocationClauseContext location = single(clauses, LocationClauseContext.class, "LOCATION");
        PartitionClauseContext partitions = single(clauses, PartitionClauseContext.class, "PARTITIONED BY");
        OptionsClauseContext options = single(clauses, OptionsClauseContext.class, "OPTIONS");
        return new ExternalClauses(
                format == null ? null : Name.of(format.identifier()).lowerCase(),
                location == null ? null : Syntax.string(location.STRING()),
                clauses.stream()
                        .flatMap(clause -> clause.getRuleContexts(SortKeyContext.class).stream())
                        .toList(),
                partitions == null ? List.of() : partitions.partitionColumn(),
                options == null ? Map.of() : options(options));
    }

    List<String> partitionNames() {
        return Relations.requireDistinct(
                partitions.stream().map(column -> Name.of(column).text()).toList());
    }

    private static <T> @Nullable T single(List<ExternalClauseContext> clauses, Class<T> kind, String keywords) {
        List<T> found =
                clauses.stream().filter(kind::isInstance).map(kind::cast).toList();
        if (found.size() > 1) {
            throw Errors.invalid(keywords + " is given twice");
        }
        return found.isEmpty() ? null : found.getFirst();
    }

    private static Map<String, String> options(OptionsClauseContext syntax) {
        var options = new LinkedHashMap<String, String>();
        for (ExternalOptionContext option : syntax.externalOption()) {
            String key = option.STRING() != null
                    ? Syntax.string(option.STRING())
                    : option.label().stream().map(part -> Name.of(part).text()).collect(Collectors.joining("."));
            String name = key.toLowerCase(Locale.ROOT).replaceFirst("^format\\.", "");
            if (options.put(OWN_NAMES.getOrDefault(name, name), CopyBinder.value(option.optionValue())) != null) {
                throw Errors.invalid("The option " + key + " is given twice");
            }
        }
        options.keySet().removeAll(NEEDLESS);
        // A quote is doubled unless there is an escape.
        options.remove("double_quote", options.containsKey("escape") ? "false" : "true");
        // The writers have one level for each codec.
        options.computeIfPresent("compression", (_, codec) -> codec.replaceFirst("\\(\\d+\\)$", ""));
        return options;
    }
}
