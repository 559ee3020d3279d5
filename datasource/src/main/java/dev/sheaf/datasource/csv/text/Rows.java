package dev.sheaf.datasource.csv.text;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/** A cursor over the rows of a chunk: its records without the blank ones, each checked against the table's width. */
public final class Rows {
    private final Records records;
    private final RowLayout layout;
    private final RowRules rules;
    private final byte[][] nullStrings;
    private final int longestNull;
    private final boolean quotedNulls;

    public Rows(TextChunk chunk, RowLayout layout) {
        this.records = new Records(chunk, layout.dialect());
        this.layout = layout;
        this.rules = layout.rules();
        this.quotedNulls = Objects.requireNonNullElse(rules.quotedNulls(), layout.quotesByHabit());
        this.nullStrings = rules.nullStrings().stream()
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        this.longestNull =
                Arrays.stream(nullStrings).mapToInt(text -> text.length).max().orElse(-1);
    }

    /** The fields of the current row. Ask {@link #isNull} first, since a padded row lacks some. */
    public Records record() {
        return records;
    }

    public boolean next() {
        while (records.next()) {
            if (isBlank()) {
                continue;
            }
            if (fits()) {
                return true;
            }
            if (!rules.ignoreErrors()) {
                throw new BadRow(records.offset(), complaint());
            }
        }
        return false;
    }

    public boolean isNull(int column) {
        return column >= records.count()
                || (records.end(column) - records.start(column) <= longestNull && spellsNull(column));
    }

    private boolean spellsNull(int column) {
        int start = records.start(column);
        int length = records.end(column) - start;
        for (byte[] text : nullStrings) {
            if (text.length == length && Arrays.equals(records.data(), start, start + length, text, 0, length)) {
                // A row of NULLs starts with quotes only so that it is not blank.
                return quotedNulls || !records.isQuoted(column) || records.isQuotesAndDelimiters();
            }
        }
        return false;
    }

    /** With one column, an empty line is how writers spell a NULL. */
    private boolean isBlank() {
        return layout.minWidth() != 1
                && (records.count() == 1 || rules.skipBlankRows())
                && records.isEmptyFrom(0)
                && !records.hasQuotes();
    }

    private boolean fits() {
        if (records.count() > layout.width()) {
            return layout.trailingDelimiters() && records.isEmptyFrom(layout.width());
        }
        return records.count() >= layout.minWidth() || rules.nullPadding();
    }

    private String complaint() {
        String remedy;
        if (records.text(0).startsWith("#")) {
            remedy = "If it is a comment, give comment = '#'";
        } else if (records.text(0).startsWith("```")) {
            remedy = "If it is a Markdown code fence, remove it or give comment = '`'";
        } else if (records.count() < layout.width()) {
            remedy = "Give null_padding = true to complete such rows, or ignore_errors = true to leave them out";
        } else {
            remedy = "Quote values that contain the delimiter, give delim or skip if they were misjudged,"
                    + " or give ignore_errors = true to leave such rows out";
        }
        return "expected " + layout.width() + (layout.width() == 1 ? " column" : " columns") + " but found "
                + records.count() + ", with the delimiter "
                + BadRow.show(layout.dialect().delimiter()) + ". " + remedy;
    }
}
