package dev.sheaf.datasource.csv.text;

import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.text.BadRow;
import org.jspecify.annotations.Nullable;

/** The options that reading and writing share. Null stands for one that is not given. */
public record CsvMarks(
        @Nullable String delimiter,
        @Nullable Integer quote,
        @Nullable Integer escape) {
    private static final int MAX_ASCII = 127;

    public static CsvMarks parse(ReadOptions options) {
        String delimiter = options.text("delim", "sep", "delimiter")
                .map(text -> text.replace("\\t", "\t"))
                .orElse(null);
        Integer quote = character(options, "quote");
        if (delimiter != null) {
            int effectiveQuote = quote == null ? '"' : quote;
            if (delimiter.isEmpty()
                    || delimiter.chars().anyMatch(next -> next == '\n' || next == '\r' || next == effectiveQuote)) {
                throw ReadOptions.invalid("delim", "cannot be empty, or contain a line break or the quote");
            }
        }
        return new CsvMarks(delimiter, quote, character(options, "escape"));
    }

    /** An option that is one character, or empty for {@link Dialect#NONE}. */
    public static @Nullable Integer character(ReadOptions options, String name) {
        String text = options.text(name).orElse(null);
        if (text == null) {
            return null;
        }
        if (text.isEmpty()) {
            return Dialect.NONE;
        }
        if (text.length() > 1 || text.charAt(0) > MAX_ASCII || text.isBlank()) {
            throw ReadOptions.invalid(name, "must be one visible ASCII character or empty, not " + BadRow.show(text));
        }
        return (int) text.charAt(0);
    }
}
