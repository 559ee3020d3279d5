package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.RowLayout;
import dev.sheaf.datasource.csv.text.RowRules;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.FileText;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's rows begin, how to read them, and what their columns are called. An empty file has no columns.
 *
 * @param names distinct in any case
 */
record TableShape(long start, RowLayout layout, List<String> names, boolean hasHeader) {
    private static final int HEAD_BYTES = 1 << 16;

    /** Enough to see a header above its data. The head grows when rows are so long that it holds fewer. */
    private static final int MIN_SAMPLE_ROWS = 20;

    private static final Pattern PLAIN_NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_ ]*");

    static TableShape detect(FileText text, CsvOptions options) {
        for (int size = HEAD_BYTES; ; size = (int) Math.min(MemoryReservation.MAX_ARRAY_LENGTH, 4L * size)) {
            byte[] head = text.head(size);
            boolean whole = head.length < size;
            int start = afterLines(
                    head,
                    text.start(),
                    Objects.requireNonNullElse(options.layout().skip(), 0));
            var detector = new DialectDetector(new TextChunk(0, head, head.length).after(start), whole, options);
            Sample sample = detector.detect();
            if (whole
                    || sample.rows().size() >= MIN_SAMPLE_ROWS
                    || size - start > options.syntax().maxLineSize()) {
                TableShape shape = of(sample, detector.start(), options);
                text.requireValid(new TextChunk(0, head, (int) shape.start()));
                return shape;
            }
        }
    }

    private static int afterLines(byte[] head, int from, int lines) {
        int at = from;
        for (int left = lines; left > 0 && at < head.length; at++) {
            boolean halfABreak = head[at] == '\r' && at + 1 < head.length && head[at + 1] == '\n';
            left -= (head[at] == '\n' || head[at] == '\r') && !halfABreak ? 1 : 0;
        }
        return at;
    }

    private static TableShape of(Sample sample, long textStart, CsvOptions options) {
        var detector = new HeaderDetector(sample, options);
        SampleRow header = detector.detect().orElse(null);
        long start = header == null ? startWithoutHeader(sample, textStart) : detector.endOf(header);
        List<SampleRow> body =
                sample.rows().stream().filter(row -> row.offset() >= start).toList();
        List<Field> declared = options.columns().declared();
        int width = declared.isEmpty() ? width(header, body, options.rules()) : declared.size();
        if (header != null
                && !declared.isEmpty()
                && (header.filledWidth() > width || header.width() < width)
                && !options.rules().nullPadding()) {
            throw new BadRow(header.offset(), "expected " + width + " columns but the header has " + header.width());
        }
        long trailing = body.stream()
                .filter(row -> row.width() > width && row.filledWidth() <= width)
                .count();
        boolean trailingDelimiters = (header != null && header.width() > width) || 2 * trailing > body.size();
        // A column with no name may have its first value after the sample.
        int maxWidth = header != null && declared.isEmpty() ? Math.max(width, header.width()) : width;
        List<String> names = declared.isEmpty()
                ? names(header, maxWidth, options.columns().names())
                : declared.stream().map(Field::name).toList();
        boolean quotesByHabit =
                header != null && quotesByHabit(header, sample.dialect().delimiter());
        var layout =
                new RowLayout(sample.dialect(), options.rules(), maxWidth, width, trailingDelimiters, quotesByHabit);
        return new TableShape(start, layout, names, header != null);
    }

    private static boolean quotesByHabit(SampleRow header, String delimiter) {
        return !header.has(cell -> !cell.quoted() && !cell.isEmpty())
                && header.has(cell -> cell.isText()
                        && PLAIN_NAME.matcher(cell.text()).matches()
                        && cell.text().indexOf(delimiter.charAt(0)) < 0);
    }

    /** Only comments are skipped: with no header to mark the table's start, any other line may be a faulty row. */
    private static long startWithoutHeader(Sample sample, long textStart) {
        return sample.rows().stream()
                .takeWhile(row -> row.isComment() && row.width() != sample.width())
                .mapToLong(SampleRow::end)
                .max()
                .orElse(textStart);
    }

    /** Up to the last column that has a name, or a value in the sample. */
    private static int width(@Nullable SampleRow header, List<SampleRow> body, RowRules rules) {
        int filled = body.stream().mapToInt(SampleRow::filledWidth).max().orElse(0);
        int width;
        if (header != null) {
            width = Math.clamp(filled, Math.max(1, header.filledWidth()), header.width());
        } else {
            width = body.isEmpty() ? 0 : body.getFirst().width();
        }
        return rules.nullPadding() ? Math.max(width, filled) : width;
    }

    /** As in DuckDB, a missing name is {@code column2}, or {@code column02} among over ten, and a second {@code a} is {@code a_1}. */
    private static List<String> names(@Nullable SampleRow header, int width, List<String> stated) {
        if (stated.size() > width && width > 0) {
            throw ReadOptions.invalid("names", "has " + stated.size() + " names for " + width + " columns");
        }
        var names = new ArrayList<String>();
        var taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (int column = 0; column < width; column++) {
            String written = header != null && column < header.width()
                    ? header.cell(column).text().strip()
                    : "";
            String base = column < stated.size() ? stated.get(column) : written;
            if (base.isEmpty()) {
                base = "column"
                        + TextForms.padded(column, Integer.toString(width - 1).length());
            }
            String name = base;
            for (int suffix = 1; !taken.add(name); suffix++) {
                name = base + "_" + suffix;
            }
            names.add(name);
        }
        return names;
    }
}
