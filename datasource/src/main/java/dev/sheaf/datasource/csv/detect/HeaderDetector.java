package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.detect.RowContrast.Verdict;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the header among a file's first rows. What is above it is lost, so a row is skipped only if it has the shape of
 * a title. One that could as well be a header with gaps is an error, unless an option decides.
 *
 * <pre>
 * Sales by town,,      one cell: a title
 * ,low,high            a header whose first column has no name
 * A,pending,unknown    looks like a fuller header, but comes after one
 * B,3,4                the first row that is plainly data, which ends the search
 * </pre>
 */
final class HeaderDetector {
    private static final int MAX_TITLE_ROWS = 50;

    /** A label and its value, as in {@code Exported,2025-01-31}. */
    private static final int PAIR = 2;

    private final Sample sample;
    private final List<SampleRow> rows;
    private final int width;
    private final CsvOptions options;
    private final int searched;
    private final boolean isPromised;

    HeaderDetector(Sample sample, CsvOptions options) {
        this.sample = sample;
        this.rows = sample.rows();
        this.width = sample.agreement() == 0 ? 1 : sample.width();
        this.options = options;
        this.searched = Math.min(rows.size(), options.layout().skip() == null && width > 1 ? MAX_TITLE_ROWS : 1);
        this.isPromised = Boolean.TRUE.equals(options.layout().header());
    }

    Optional<SampleRow> detect() {
        if (rows.isEmpty() || Boolean.FALSE.equals(options.layout().header())) {
            return Optional.empty();
        }
        List<Field> declared = options.columns().declared();
        Optional<SampleRow> found = declared.isEmpty() ? byContent() : byDeclaration(declared);
        return isPromised ? found.or(() -> Optional.of(promisedHeader())) : found;
    }

    /** The fullest row that evidently names the values below it, by its index. */
    Optional<Integer> evidentHeader() {
        int usedWidth = sample.regularRows().stream()
                .mapToInt(SampleRow::filledWidth)
                .max()
                .orElse(width);
        return IntStream.range(0, searched)
                .takeWhile(index -> !isPlainlyData(index))
                .filter(index -> (width == 1 || rows.get(index).width() > 1) && verdict(index) == Verdict.NAMES)
                .boxed()
                .max(Comparator.comparing((Integer index) -> rows.get(index).width() == width
                                || rows.get(index).filledWidth() == usedWidth)
                        .thenComparingInt(index -> rows.get(index).filled()));
    }

    /** Where the data begins. A row of units under the header would turn every column of numbers into text. */
    long endOf(SampleRow header) {
        int index = rows.indexOf(header) + 1;
        Boolean keep = options.layout().keepUnits();
        if (index == rows.size() || Boolean.TRUE.equals(keep)) {
            return header.end();
        }
        if (keep == null
                && options.columns().declared().isEmpty()
                && width > 1
                && rows.get(index).width() == width
                && new RowContrast(rows, index).looksLikeUnits()) {
            throw new BadRow(
                    rows.get(index).offset(),
                    "the row has words only above numbers, so it may give their units. Give units_row = 'drop' or 'keep'");
        }
        return keep == null ? header.end() : rows.get(index).end();
    }

    /** If data follows the supposed titles, they were the header. */
    private SampleRow promisedHeader() {
        SampleRow row = rows.get(firstAfterLoneCells());
        return row.has(Cell::isValue) && rows.getFirst().width() == width ? rows.getFirst() : row;
    }

    /** Taking a row of data for the header would lose it, and the declared columns allow a stricter test. */
    private Optional<SampleRow> byDeclaration(List<Field> declared) {
        int afterTitles = firstAfterLoneCells();
        return IntStream.concat(IntStream.of(afterTitles), IntStream.range(0, afterTitles))
                .filter(index -> (index == afterTitles || rows.get(index).width() == width) && names(index, declared))
                .mapToObj(rows::get)
                .findFirst();
    }

    private boolean names(int index, List<Field> declared) {
        SampleRow row = rows.get(index);
        int named = 0;
        boolean misfit = false;
        for (int column = 0; column < Math.min(declared.size(), row.width()); column++) {
            String text = row.cell(column).text().strip();
            named += declared.stream().anyMatch(field -> field.name().equalsIgnoreCase(text)) ? 1 : 0;
            misfit |= row.cell(column).isText()
                    && !Casts.converts(Scalar.ofText(text), declared.get(column).type())
                    && text.chars().anyMatch(Character::isLetter);
        }
        return 2 * named > declared.size() || (misfit && !row.has(cell -> cell.isValue() && !cell.quoted()));
    }

    private Optional<SampleRow> byContent() {
        int index = evidentHeader().map(this::firstAfterTitlesOf).orElseGet(this::firstAfterTitlesOfText);
        // If data follows the supposed titles, the first may have been the header.
        if (verdict(index) == Verdict.DATA && rows.getFirst().width() == width && verdict(0) == Verdict.DOUBT) {
            index = 0;
        }
        SampleRow row = rows.get(index);
        Verdict verdict = verdict(index);
        if (verdict == Verdict.DOUBT && !isPromised) {
            throw new BadRow(row.offset(), "the row may be the header or data. Give header = true or false");
        }
        return verdict == Verdict.DATA ? Optional.empty() : Optional.of(row);
    }

    private int firstAfterTitlesOf(int evident) {
        SampleRow header = rows.get(evident);
        for (int index = 0; index < evident; index++) {
            if (!isTitleOf(evident, index)) {
                SampleRow row = rows.get(index);
                boolean lacksOneEnd = row.filled() == header.filled() - 1
                        && (row.cell(0).isEmpty() || row.filledWidth() == row.filled());
                boolean isHeader = row.filled() >= header.filled() || (lacksOneEnd && row.filled() > 1);
                return isHeader || row.has(Cell::isValue) ? index : headerIfPromised(index, evident);
            }
        }
        return evident;
    }

    private boolean isTitleOf(int evident, int index) {
        SampleRow row = rows.get(index);
        Cell first = row.cell(0);
        if ((row.width() != width && row.width() != rows.get(evident).width())
                || (row.isComment() && first.isPhrase())) {
            return true;
        }
        if (row.filled() == 1) {
            return (first.isText() && (width > PAIR || first.isPhrase()))
                    || isSetApart(index, evident)
                    || (first.isText() && !isPromised && new RowContrast(rows, evident).labels() == width);
        }
        if (first.isText()
                && row.filledWidth() == PAIR
                && (row.cell(1).isValue() || first.text().strip().endsWith(":"))) {
            return width > PAIR || isSetApart(evident - 1, evident);
        }
        return row.filled() < rows.get(evident).filled() - 1 && isSetApart(evident - 1, evident);
    }

    /** Above nothing but text, one word in a row of full width may be the only name. */
    private int firstAfterTitlesOfText() {
        int next = firstAfterLoneCells();
        SampleRow first = rows.getFirst();
        boolean isDoubtful = next == 1
                && first.width() == width
                && !first.cell(0).isPhrase()
                && !isSetApart(0, next)
                && verdict(next) == Verdict.WORDS;
        return isDoubtful ? headerIfPromised(0, next) : next;
    }

    private int headerIfPromised(int index, int rival) {
        if (!isPromised) {
            throw new BadRow(
                    rows.get(index).offset(),
                    "the row has empty cells, so it may be the header or a title above " + BadRow.show(joined(rival))
                            + ". Give header = true if it is the header, or else skip, the number of lines above that");
        }
        return index;
    }

    private String joined(int index) {
        return String.join(
                sample.dialect().delimiter(),
                rows.get(index).cells().stream().map(Cell::text).toList());
    }

    private int firstAfterLoneCells() {
        return IntStream.range(0, searched)
                .filter(index -> !isLoneCell(index))
                .findFirst()
                .orElse(0);
    }

    /** One padded word above two columns is more likely a header with a gap, unless a blank row follows. */
    private boolean isLoneCell(int index) {
        SampleRow row = rows.get(index);
        if (row.isComment() && row.width() != width) {
            return true;
        }
        return row.filledWidth() == 1 && row.cell(0).isText() && (row.width() != PAIR || sample.precedesBlank(index));
    }

    /** A label with its value is not plainly data: it may stand above the header. */
    private boolean isPlainlyData(int index) {
        SampleRow row = rows.get(index);
        boolean isPair =
                row.cell(0).isText() && row.filledWidth() <= PAIR && (width > PAIR || sample.precedesBlank(index));
        return row.width() == width && !isPair && verdict(index) == Verdict.DATA;
    }

    /** A blank row means nothing in a file that has one after every row. */
    private boolean isSetApart(int index, int header) {
        return sample.precedesBlank(index) && (!sample.precedesBlank(header) || !sample.precedesBlank(header + 1));
    }

    private Verdict verdict(int index) {
        return new RowContrast(rows, index).verdict();
    }
}
