package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.Dialect;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries delimiters and quotes on a file's first rows, and keeps those under which most rows have the same width. */
final class DialectDetector {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
    private static final List<String> LIST_MARKS = List.of(";", "|");
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?\\1*(\r\n|\r|\n)");
    private static final int SEPARATOR_LINE_BYTES = 1024;
    private static final Comparator<Sample> BY_FIT = Comparator.comparingInt(Sample::agreement)
            .thenComparingDouble(sample -> sample.agreement() == 0 ? 0 : sample.valueShare())
            .thenComparingInt(sample -> sample.agreement() == 0 ? sample.rows().size() : sample.width());

    private final TextChunk head;
    private final boolean whole;
    private final CsvOptions options;
    private final CsvOptions.Syntax stated;
    private final List<String> delimiters;

    /** Set if some delimiter gives too many fields, which must not pass for a file of one column. */
    private @Nullable BadRow tooWide;

    /** {@code head} is where the text begins, or what is left of it after {@code skip}. */
    DialectDetector(TextChunk head, boolean whole, CsvOptions options) {
        this.whole = whole;
        this.options = options;
        this.stated = options.syntax();
        Matcher hint = SEPARATOR_LINE.matcher(
                new String(head.data(), 0, Math.min(head.length(), SEPARATOR_LINE_BYTES), StandardCharsets.UTF_8));
        boolean hinted = hint.lookingAt();
        this.head = hinted ? head.after(hint.group().getBytes(StandardCharsets.UTF_8).length) : head;
        if (stated.delimiter() != null) {
            delimiters = List.of(stated.delimiter());
        } else {
            delimiters = hinted ? List.of(hint.group(1)) : DELIMITERS;
        }
    }

    /** Where the records begin: after the line that tells Excel the delimiter, if there is one. */
    long start() {
        return head.offset();
    }

    Sample detect() {
        Sample best = delimiters.stream().map(this::withBestQuoting).max(BY_FIT).orElseThrow();
        if (tooWide != null && best.width() == 1) {
            throw tooWide;
        }
        if (best.agreement() == 0) {
            best = despiteStrayQuotes().orElse(best);
        } else if (isColumnOfLists(best)) {
            best = withBestQuoting(DELIMITERS.getFirst());
        }
        boolean skipsSpace = Objects.requireNonNullElse(stated.skipInitialSpace(), isIndented(best));
        return new Sample(best.dialect().skippingInitialSpace(skipsSpace), best.rows(), best.width());
    }

    /** A stray quote in the first rows hides the delimiter. It is to be reported, not read as part of a single column. */
    private Optional<Sample> despiteStrayQuotes() {
        int quote = Objects.requireNonNullElse(stated.quote(), (int) '"');
        return delimiters.stream()
                .map(delimiter -> {
                    Dialect dialect = dialect(delimiter, quote, quote);
                    Sample lenient = sample(dialect.lenient());
                    return new Sample(dialect, lenient.rows(), lenient.width());
                })
                .filter(sample -> sample.agreement() > 0)
                .max(BY_FIT);
    }

    /**
     * Tells {@code tags} above {@code red|blue} from a title above a table that has no evident header. One word speaks
     * for a column and several for a title. So do the delimiters: a comma or a tab in a value would have been quoted.
     * Where the two disagree, it fails.
     */
    private boolean isColumnOfLists(Sample sample) {
        List<SampleRow> rows = sample.rows();
        int above = (int) rows.stream().takeWhile(row -> row.width() == 1).count();
        if (delimiters.size() == 1
                || options.columns().declared().size() > 1
                || above == 0
                || rows.getFirst().isComment()
                || sample.precedesBlank(above - 1)
                || new HeaderDetector(sample, options).evidentHeader().isPresent()) {
            return false;
        }
        String delimiter = sample.dialect().delimiter();
        boolean marksLists = LIST_MARKS.contains(delimiter);
        boolean isTable = sample.regularRows().size() == rows.size() - above;
        if (isTable
                && options.layout().skip() == null
                && marksLists == rows.getFirst().cell(0).isPhrase()) {
            throw new BadRow(
                    rows.getFirst().offset(),
                    "the line may be a title, or the name of one column whose values hold " + BadRow.show(delimiter)
                            + ". Give delim = " + BadRow.show(delimiter) + " for a title, or another for one column");
        }
        return marksLists;
    }

    private static boolean isIndented(Sample sample) {
        List<SampleRow> rows = sample.regularRows();
        return rows.size() > 1 && rows.stream().allMatch(SampleRow::indented);
    }

    /** Anything but the standard's quoting has to earn its place by reading more rows. */
    private Sample withBestQuoting(String delimiter) {
        int quote = Objects.requireNonNullElse(stated.quote(), (int) '"');
        Sample best = sample(delimiter, quote, quote);
        if (stated.escape() == null && contains('\\')) {
            best = better(best, sample(delimiter, quote, '\\'));
        }
        if (stated.quote() != null) {
            return best;
        }
        if (contains('\'') && !contains('"')) {
            Sample single = sample(delimiter, '\'', '\'');
            boolean throughout = single.rows().size() == best.rows().size()
                    && single.rows().size() > 1
                    && single.rows().stream().skip(1).allMatch(row -> row.has(Cell::quoted));
            best = throughout ? single : better(best, single);
        }
        // Tab-separated files are often written with no quoting at all. Elsewhere a stray quote is a fault.
        return delimiter.equals("\t") && contains('"') && contains('\t')
                ? better(best, sample(delimiter, Dialect.NONE, Dialect.NONE))
                : best;
    }

    /** More rows must fit, and no more may fail to: ignoring real quotes also makes more rows, out of line breaks. */
    private static Sample better(Sample standard, Sample other) {
        int gained = other.regularRows().size() - standard.regularRows().size();
        return gained > 0 && gained >= other.rows().size() - standard.rows().size() ? other : standard;
    }

    private boolean contains(char character) {
        for (int at = 0; at < head.length(); at++) {
            if (head.data()[at] == character) {
                return true;
            }
        }
        return false;
    }

    private Sample sample(String delimiter, int quote, int escape) {
        return sample(dialect(delimiter, quote, escape));
    }

    private Dialect dialect(String delimiter, int quote, int escape) {
        return new Dialect(
                delimiter,
                quote,
                Objects.requireNonNullElse(stated.escape(), escape),
                stated.comment(),
                false,
                stated.strict(),
                stated.maxLineSize());
    }

    private Sample sample(Dialect dialect) {
        try {
            return Sample.read(head, whole, dialect, options.rules().nullStrings());
        } catch (BadRow fault) {
            tooWide = fault;
            return new Sample(dialect, List.of(), 1);
        }
    }
}
