package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateExtent;
import dev.sheaf.datasource.csv.value.DateText;
import java.util.IntSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The part of a column's {@link Evidence} that concerns dates and timestamps. */
final class DateEvidence {
    /** A reading that scatters a column over this many more years than another is not meant. */
    private static final int SCATTER_YEARS = 10;

    private static final int SHORTEST_MONTH = 28;

    private final DateText date = new DateText();
    private final Answers answers = new Answers();
    private final DateExtent extent = new DateExtent();
    private boolean dotted;

    /** The first of the likes of {@code 21/10/23}, which the fields below describe. */
    private @Nullable Doubt shortDate;

    private final IntSummaryStatistics firstParts = new IntSummaryStatistics();
    private final IntSummaryStatistics lastParts = new IntSummaryStatistics();
    private boolean rulesOutYearFirst;

    /** Whether a last part is no first or last day of a month, on which a series of many years could fall. */
    private boolean endsInMidMonth;

    /** Takes in a value, and returns whether it can be a date. */
    boolean observe(byte[] data, int start, int end, long offset) {
        if (!date.read(data, start, end)) {
            return false;
        }
        extent.include(date);
        long dayFirst = date.epochDay(Convention.DAY_FIRST);
        long monthFirst = date.epochDay(Convention.MONTH_FIRST);
        if (dayFirst == DateText.NO_DAY || monthFirst == DateText.NO_DAY) {
            answers.prove(dayFirst == DateText.NO_DAY ? Convention.MONTH_FIRST : Convention.DAY_FIRST);
        } else if (dayFirst != monthFirst) {
            dotted |= date.isDotted();
            answers.noteDoubt(data, start, end, offset);
        }
        if (date.isShort()) {
            shortDate = shortDate == null ? Doubt.of(data, start, end, offset) : shortDate;
            noteShort();
        }
        return true;
    }

    private void noteShort() {
        dotted |= date.isDotted();
        firstParts.accept(date.firstPart());
        lastParts.accept(date.lastPart());
        rulesOutYearFirst |= date.isDotted() || !date.fitsYearFirst();
        endsInMidMonth |= date.lastPart() > 1 && date.lastPart() < SHORTEST_MONTH;
    }

    void add(DateEvidence later) {
        answers.add(later.answers);
        extent.add(later.extent);
        dotted |= later.dotted;
        shortDate = shortDate == null ? later.shortDate : shortDate;
        firstParts.combine(later.firstParts);
        lastParts.combine(later.lastParts);
        rulesOutYearFirst |= later.rulesOutYearFirst;
        endsInMidMonth |= later.endsInMidMonth;
    }

    Answers answers() {
        return answers;
    }

    DateExtent extent() {
        return extent;
    }

    boolean isDotted() {
        return dotted;
    }

    /** The first date that is three numbers of up to two digits, if there is one. */
    @Nullable
    Doubt shortDate() {
        return shortDate;
    }

    /** Whether {@code 21/10/23} may be in 2021, for all that the column shows. */
    boolean mayStartWithYears() {
        if (shortDate == null || rulesOutYearFirst) {
            return false;
        }
        return !endsInMidMonth || span(firstParts) < span(lastParts) + SCATTER_YEARS;
    }

    private static int span(IntSummaryStatistics parts) {
        return parts.getMax() - parts.getMin();
    }
}
