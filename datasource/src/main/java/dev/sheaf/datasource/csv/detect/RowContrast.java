package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.CellKind;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Compares one row of a sample with the rows below it, to tell whether it names their columns.
 *
 * <pre>
 * id,town        town,2024-01-31    town,region    1,Lyon    1,TBD
 * 1,Lyon         Lyon,5             Lyon,east      2,Nice    2,5
 * NAMES          NAMES              WORDS          DATA      DOUBT
 * </pre>
 */
final class RowContrast {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern FOUR_DIGITS = Pattern.compile("\\d{4}");
    private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,4}");

    /** Fewer numbers than this are in a row by chance too often. */
    private static final int MIN_COUNTED = 3;

    enum Verdict {
        NAMES,
        /** Words above words: a header only by custom. */
        WORDS,
        DATA,
        DOUBT
    }

    /** How one cell differs from its column. */
    private enum Role {
        /** Quoted for no other reason than that it would pass for a value. */
        QUOTED_LABEL,
        /** A word above values only, or a value above others that are all of another kind. */
        LABEL,
        /** A word above a column that is mostly values. */
        LIKELY_LABEL,
        /** A year above numbers of other sizes. */
        YEAR,
        /** A value like those below. */
        VALUE,
        /** Nothing, above values. */
        GAP,
        /** As {@code n/a} above values. */
        MISSING,
        NONE
    }

    private final SampleRow row;
    private final List<SampleRow> below;
    private final List<Role> roles;

    RowContrast(List<SampleRow> rows, int index) {
        row = rows.get(index);
        below = rows.subList(index + 1, rows.size());
        roles = IntStream.range(0, row.width()).mapToObj(this::role).toList();
    }

    Verdict verdict() {
        if (hasQuotedLabel() || isRunOfYears()) {
            return Verdict.NAMES;
        }
        if (count(Role.VALUE) > 0) {
            return withValues();
        }
        if (labels() > 0 || (count(Role.LIKELY_LABEL) > 0 && count(Role.YEAR) == 0)) {
            return Verdict.NAMES;
        }
        if (count(Role.YEAR) > 0) {
            return row.has(Cell::isText) ? Verdict.DOUBT : Verdict.DATA;
        }
        if (below.isEmpty() && row.has(Cell::isValue)) {
            return Verdict.DOUBT;
        }
        if (count(Role.MISSING) > 0) {
            return Verdict.DATA;
        }
        return count(Role.GAP) > 0 ? withGaps() : Verdict.WORDS;
    }

    /** How many cells cannot be values of their columns. */
    int labels() {
        return count(Role.LABEL);
    }

    boolean hasQuotedLabel() {
        return count(Role.QUOTED_LABEL) > 0;
    }

    /** Whether it has only words, each above numbers or dates. */
    boolean looksLikeUnits() {
        return !row.has(Cell::isValue)
                && labels() > 0
                && !anyColumn(column -> row.cell(column).isText()
                        && (roles.get(column) != Role.LABEL || countBelow(column, Cell::isValue) < 2));
    }

    /** Columns may be named by numbers, as in {@code id,1,2,3}, and a row of data may have a stray word. */
    private Verdict withValues() {
        boolean startsWithValue = roles.getFirst() == Role.VALUE;
        List<Integer> numbers = numbers(row, SMALL_NUMBER);
        boolean counts = countsUp(row) && numbers.getFirst() <= 1 && !below.isEmpty() && !countsUp(below.getFirst());
        if (labels() > 0) {
            return !startsWithValue && (counts || labels() > count(Role.VALUE)) ? Verdict.NAMES : Verdict.DOUBT;
        }
        if (counts && hasUnnamedIndex()) {
            return Verdict.NAMES;
        }
        boolean suspect = counts && numbers.size() >= MIN_COUNTED && (!startsWithValue || numbers.getFirst() == 0);
        return suspect ? Verdict.DOUBT : Verdict.DATA;
    }

    /** A gap above values is a missing name or a missing value. A word that comes again below is no name. */
    private Verdict withGaps() {
        if (anyColumn(column -> row.cell(column).isText() && countBelow(column, row.cell(column)::equals) > 0)) {
            return Verdict.DATA;
        }
        return count(Role.GAP) == 1 && hasUnnamedIndex() ? Verdict.NAMES : Verdict.DOUBT;
    }

    /** As data frames are saved. */
    private boolean hasUnnamedIndex() {
        return roles.getFirst() == Role.GAP && countBelow(0, Cell::isEmpty) == 0;
    }

    /** As in {@code country,2023,2024}, in either direction, when the rows below do not look the same. */
    private boolean isRunOfYears() {
        List<Integer> years = numbers(row, YEAR);
        List<Integer> ascending = years.stream().distinct().sorted().toList();
        return years.size() > 1
                && years.size() == row.count(Cell::isValue)
                && (years.equals(ascending) || years.equals(ascending.reversed()))
                && !below.isEmpty()
                && numbers(below.getLast(), YEAR).size() < years.size();
    }

    private static boolean countsUp(SampleRow row) {
        List<Integer> numbers = numbers(row, SMALL_NUMBER);
        return numbers.size() > 1
                && numbers.size() == row.count(Cell::isValue)
                && IntStream.range(0, numbers.size()).allMatch(i -> numbers.get(i) == numbers.getFirst() + i);
    }

    private static List<Integer> numbers(SampleRow row, Pattern form) {
        return row.cells().stream()
                .filter(cell -> matches(cell, form))
                .map(cell -> Integer.valueOf(cell.text().strip()))
                .toList();
    }

    private static boolean matches(Cell cell, Pattern form) {
        return form.matcher(cell.text().strip()).matches();
    }

    private Role role(int column) {
        Cell cell = row.cell(column);
        if (isQuotedLabel(column)) {
            return Role.QUOTED_LABEL;
        }
        int values = countBelow(column, Cell::isValue);
        int words = countBelow(column, Cell::isText);
        if (values == 0 || values < words) {
            boolean isAboveNothing = cell.isValue() && words == 0;
            return isAboveNothing && !cell.quoted() ? Role.VALUE : Role.NONE;
        }
        return switch (cell.kind()) {
            case EMPTY -> Role.GAP;
            case MISSING -> Role.MISSING;
            case TEXT -> words == 0 ? Role.LABEL : Role.LIKELY_LABEL;
            default -> roleOfValue(column, words);
        };
    }

    private Role roleOfValue(int column, int wordsBelow) {
        Cell cell = row.cell(column);
        List<CellKind> kinds = below.stream()
                .map(other -> other.cell(column).kind())
                .filter(CellKind::isValue)
                .distinct()
                .toList();
        if (kinds.size() == 1 && kinds.getFirst() != cell.kind()) {
            return wordsBelow == 0 ? Role.LABEL : Role.LIKELY_LABEL;
        }
        boolean standsOut = matches(cell, YEAR) && countBelow(column, other -> matches(other, FOUR_DIGITS)) == 0;
        return standsOut ? Role.YEAR : Role.VALUE;
    }

    private boolean isQuotedLabel(int column) {
        Cell cell = row.cell(column);
        Predicate<Cell> bare = other -> !other.quoted() && !other.isEmpty();
        Predicate<Cell> quotedValue = other -> other.quoted() && !other.isText() && !other.isEmpty();
        return quotedValue.test(cell)
                && !cell.text().contains(",")
                && countBelow(column, quotedValue) == 0
                && (countBelow(column, bare) > 0 || row.has(bare.and(Cell::isText)));
    }

    private int count(Role role) {
        return Collections.frequency(roles, role);
    }

    private int countBelow(int column, Predicate<Cell> test) {
        int count = 0;
        for (SampleRow other : below) {
            count += test.test(other.cell(column)) ? 1 : 0;
        }
        return count;
    }

    private boolean anyColumn(IntPredicate test) {
        return IntStream.range(0, row.width()).anyMatch(test);
    }
}
