package dev.sheaf.server.prometheus;

import dev.sheaf.Result;
import dev.sheaf.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code series}, {@code labels} and {@code label/NAME/values}: sorted lists, drawn from the series that {@code match[]} selects. */
final class Listings {
    private static final String MATCH = "match[]";
    private static final int MAX_SELECTORS = 100;

    /** After this prefix, {@code __} is an underscore and {@code _2e_} the character of that code. */
    private static final String ESCAPED_NAME = "U__";

    private static final Pattern ESCAPE = Pattern.compile("_(10\\p{XDigit}{4}|\\p{XDigit}{0,5})_");

    private Listings() {}

    static void series(Call call) {
        if (call.parameters().all(MATCH).isEmpty()) {
            throw Parameters.missing(MATCH);
        }
        list(call, "metric", List.of(), call.json()::writeRawValue);
    }

    static void labelNames(Call call) {
        list(call, "unnest(json_keys(metric))", List.of(), call.json()::writeString);
    }

    static void labelValues(Call call, String name) {
        list(call, "CAST(metric AS MAP(VARCHAR, VARCHAR))[?]", List.of(unescape(name)), call.json()::writeString);
    }

    private static String unescape(String name) {
        if (!name.startsWith(ESCAPED_NAME)) {
            return name;
        }
        return ESCAPE.matcher(name.substring(ESCAPED_NAME.length()))
                .replaceAll(code -> Matcher.quoteReplacement(
                        code.group(1).isEmpty() ? "_" : Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    /** {@code item} is SQL over a series' labels, {@code metric}, and takes the parameters {@code ofItem}. */
    private static void list(Call call, String item, List<String> ofItem, Consumer<String> writer) {
        Parameters parameters = call.parameters();
        var selectors = new ArrayList<@Nullable String>(parameters.all(MATCH));
        if (selectors.size() > MAX_SELECTORS) {
            throw ApiError.badParameter(MATCH, "it may be given " + MAX_SELECTORS + " times");
        }
        if (selectors.isEmpty()) {
            selectors.add(null);
        }
        var values = new ArrayList<@Nullable Object>(ofItem);
        for (String selector : selectors) {
            values.add(selector);
            values.add(parameters.searchStart());
            values.add(parameters.searchEnd());
        }
        String series =
                String.join(" UNION ALL ", Collections.nCopies(selectors.size(), "FROM promql_labels(?, ?, ?)"));
        String sql = "SELECT DISTINCT item FROM (SELECT " + item + " AS item FROM (" + series + "))"
                + " WHERE item IS NOT NULL ORDER BY item";
        int left = parameters.limit();
        call.json().writeStartArray();
        try (Result result = call.run(sql, values.toArray())) {
            for (Row row : result.rows()) {
                if (left-- == 0) {
                    call.truncate();
                    break;
                }
                writer.accept(String.valueOf(row.get(0)));
            }
        }
        call.json().writeEndArray();
    }
}
