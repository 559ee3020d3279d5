package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.detect.SampleRow.Kind;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the header among a file's first rows. What is above it is a title, and is skipped, so a row counts as the header
 * only on evidence: it has words where the rows below have numbers or dates.
 *
 * <pre>
 * Sales by town,,      has a word above numbers, but fewer cells than the next row
 * id,town,amount       the header
 * 1,Lyon,5425.75       the first row of data, which ends the search
 * </pre>
 *
 * <p>A table of nothing but text offers no such evidence. Its header is the first row that is not plainly a title.
 */
final class HeaderDetector {
    private static final int MAX_TITLE_ROWS = 50;
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private final List<SampleRow> rows;
    private final int width;
    private final CsvOptions options;
    private final int searched;

    HeaderDetector(Sample sample, CsvOptions options) {
        this.rows = sample.rows();
        this.width = sample.agreement() == 0 ? 1 : sample.width();
        this.options = options;
        this.searched = Math.min(rows.size(), options.layout().skip() == null && width > 1 ? MAX_TITLE_ROWS : 1);
    }

    Optional<SampleRow> detect() {
        Boolean stated = options.layout().header();
        if (rows.isEmpty() || Boolean.FALSE.equals(stated)) {
            return Optional.empty();
        }
        List<Field> declared = options.columns().declared();
        Optional<SampleRow> found = declared.isEmpty() ? byContent() : byDeclaration(declared);
        return stated == null ? found : found.or(() -> Optional.of(statedHeader()));
    }

    /** If data follows the supposed titles, they were the header. */
    private SampleRow statedHeader() {
        SampleRow row = rows.get(firstAfterTitles());
        return row.count(Kind.VALUE) == 0 ? row : rows.getFirst();
    }

    /** Where the data begins. A row of units under the header would turn every column of numbers into text. */
    long endOf(SampleRow header) {
        int index = rows.indexOf(header) + 1;
        Boolean keep = options.layout().keepUnits();
        if (index == rows.size() || Boolean.TRUE.equals(keep)) {
            return header.end();
        }
        if (keep == null && options.columns().declared().isEmpty() && looksLikeUnits(index)) {
            throw new BadRow(
                    rows.get(index).offset(),
                    "the row has words only above numbers, so it may give their units. Give units_row = 'drop' or 'keep'");
        }
        return keep == null ? header.end() : rows.get(index).end();
    }

    private boolean looksLikeUnits(int index) {
        SampleRow row = rows.get(index);
        return row.count(Kind.VALUE) == 0
                && row.count(Kind.TEXT) > 0
                && row.width() == width
                && width > 1
                && !anyColumn(column -> row.kind(column) == Kind.TEXT
                        && (countBelow(index, column, Kind.VALUE) < 2 || countBelow(index, column, Kind.TEXT) > 0));
    }

    /** Taking a row of data for the header would lose it, and the declared columns allow a stricter test. */
    private Optional<SampleRow> byDeclaration(List<Field> declared) {
        SampleRow row = rows.get(firstAfterTitles());
        int named = 0;
        boolean misfit = false;
        for (int column = 0; column < Math.min(declared.size(), row.width()); column++) {
            String cell = row.cells().get(column).strip();
            named += declared.stream().anyMatch(field -> field.name().equalsIgnoreCase(cell)) ? 1 : 0;
            DataType type = declared.get(column).type();
            misfit |= row.kind(column) == Kind.TEXT
                    && !Casts.converts(Scalar.ofText(cell), type)
                    && cell.chars().anyMatch(Character::isLetter);
        }
        boolean isHeader = 2 * named > declared.size() || (misfit && row.count(Kind.VALUE) == 0);
        return isHeader ? Optional.of(row) : Optional.empty();
    }

    private Optional<SampleRow> byContent() {
        if (rows.size() == 1) {
            return Optional.of(rows.getFirst()).filter(row -> row.count(Kind.VALUE) == 0);
        }
        int firstData =
                IntStream.range(0, rows.size()).filter(this::isData).findFirst().orElse(-1);
        if (firstData < 0) {
            return Optional.of(rows.get(firstAfterTitles()));
        }
        return IntStream.range(0, Math.min(firstData, searched))
                .filter(index ->
                        namesValues(index) && (width == 1 || rows.get(index).width() > 1))
                .mapToObj(rows::get)
                .max(Comparator.comparing((SampleRow row) -> row.width() == width)
                        .thenComparingInt(SampleRow::filled));
    }

    /** It has a value in a column of values, and no word in a column that has none below. */
    private boolean isData(int index) {
        SampleRow row = rows.get(index);
        if (row.width() != width || row.count(Kind.VALUE) == 0 || isRunOfYears(row)) {
            return false;
        }
        boolean last = index == rows.size() - 1;
        return anyColumn(column -> row.kind(column) == Kind.VALUE
                        && (last ? index <= firstAfterTitles() + 1 : holdsValues(index, column)))
                && !anyColumn(column -> row.kind(column) == Kind.TEXT
                        && holdsValues(index, column)
                        && countBelow(index, column, Kind.TEXT) == 0);
    }

    private boolean namesValues(int index) {
        SampleRow row = rows.get(index);
        return isRunOfYears(row) || anyColumn(column -> row.kind(column) == Kind.TEXT && holdsValues(index, column));
    }

    /** As in {@code country,2023,2024}, when the rows below do not look the same. */
    private boolean isRunOfYears(SampleRow row) {
        List<Integer> years = years(row);
        return years.size() > 1
                && years.size() == row.count(Kind.VALUE)
                && IntStream.range(1, years.size()).allMatch(i -> years.get(i) > years.get(i - 1))
                && years(rows.getLast()).size() < years.size();
    }

    private static List<Integer> years(SampleRow row) {
        return row.cells().stream()
                .map(String::strip)
                .filter(YEAR.asMatchPredicate())
                .map(Integer::valueOf)
                .toList();
    }

    private boolean holdsValues(int index, int column) {
        int values = countBelow(index, column, Kind.VALUE);
        return values > 0 && values >= countBelow(index, column, Kind.TEXT);
    }

    private int countBelow(int index, int column, Kind kind) {
        int count = 0;
        for (SampleRow row : rows.subList(index + 1, rows.size())) {
            count += row.kind(column) == kind ? 1 : 0;
        }
        return count;
    }

    private boolean anyColumn(IntPredicate test) {
        return IntStream.range(0, width).anyMatch(test);
    }

    private int firstAfterTitles() {
        return IntStream.range(0, searched)
                .filter(index -> !isTitle(index))
                .findFirst()
                .orElse(0);
    }

    /** One padded cell above two columns could as well be a header with a gap, unless a blank row follows. */
    private boolean isTitle(int index) {
        SampleRow row = rows.get(index);
        if (row.isComment() && row.width() != width) {
            return true;
        }
        boolean setApart = index + 1 < rows.size() && rows.get(index + 1).offset() > row.end();
        return row.filledWidth() == 1 && row.kind(0) == Kind.TEXT && (row.width() != 2 || setApart);
    }
}
