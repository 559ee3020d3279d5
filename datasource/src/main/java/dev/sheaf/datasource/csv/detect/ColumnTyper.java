package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.detect.Evidence.Kind;
import dev.sheaf.datasource.csv.detect.NumberEvidence.Trait;
import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.NumberExtent;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the evidence about one column into its type and spelling. Where its own values leave a convention open, the
 * other columns of its file decide, and then the other files of its table. If none does, the column is ambiguous.
 */
final class ColumnTyper {
    private final String name;
    private final int position;
    private final Evidence evidence;
    private final Spelling stated;
    private final FileHabits habits;
    private final Set<Convention> provedByTable;

    ColumnTyper(CsvFile file, int position, Spelling stated, FileHabits habits, Set<Convention> provedByTable) {
        this.name = file.names().get(position);
        this.position = position;
        this.evidence = file.evidence().get(position);
        this.stated = stated;
        this.habits = habits;
        this.provedByTable = provedByTable;
    }

    ColumnReading decide() {
        return switch (evidence.kind()) {
            case null -> plain(evidence.hasValue() ? DataType.VARCHAR : DataType.NULL);
            case Kind.BOOLEAN -> plain(DataType.BOOLEAN);
            case Kind.TIME -> plain(DataType.TIME);
            case Kind.STATED_DATE -> formatted(DataType.DATE);
            case Kind.STATED_TIMESTAMP -> formatted(evidence.statedTimestampType());
            case Kind.NUMBER -> number(evidence.numbers());
            case Kind.DATE -> date(evidence.dates());
        };
    }

    private ColumnReading plain(DataType detected) {
        return reading(detected, Spelling.UNKNOWN, null);
    }

    private ColumnReading formatted(DataType type) {
        return type.equals(DataType.DATE)
                ? reading(type, new Spelling(null, null, null, stated.dateFormat(), null), null)
                : reading(type, new Spelling(null, null, null, null, stated.timestampFormat()), null);
    }

    private ColumnReading reading(DataType detected, Spelling spelling, @Nullable BadRow ambiguity) {
        return new ColumnReading(
                position, Objects.requireNonNullElse(evidence.declared(), detected), spelling, ambiguity);
    }

    private ColumnReading number(NumberEvidence numbers) {
        Answers answers = numbers.answers();
        Convention decimal = settle(answers, Convention.DECIMAL_POINT, stated.decimal());
        NumberExtent extent = numbers.extent(decimal);
        boolean isDetected = evidence.declared() == null;
        // Whole numbers with a plus are mostly telephone numbers.
        if (isDetected
                && (answers.isContradictory()
                        || habits.mayBeCodes(numbers)
                        || !numbers.has(Trait.DIGITS)
                        || (numbers.has(Trait.PLUS) && extent.isWhole()))) {
            return plain(DataType.VARCHAR);
        }
        boolean suspect = numbers.has(Trait.UNDECIDED_COMMA) || (isDetected && habits.hintsAtDecimalCommas());
        BadRow ambiguity = decimal == null && suspect
                ? ambiguity(
                        answers.doubt(),
                        "its mark could be a decimal or a thousands separator. Give decimal_separator = '.' or ','")
                : null;
        return reading(extent.type(), new Spelling(decimal, stated.thousands(), null, null, null), ambiguity);
    }

    private ColumnReading date(DateEvidence dates) {
        DataType declared = evidence.declared();
        if (declared != null
                && (declared.equals(DataType.DATE) ? stated.dateFormat() : stated.timestampFormat()) != null) {
            return formatted(declared);
        }
        Convention order = settle(dates.answers(), Convention.DAY_FIRST, stated.order());
        // With a stated order, the scan names the value that does not fit.
        boolean isContradictory = stated.order() == null && dates.answers().isContradictory();
        // The likes of 01.02.03 also number sections and accounts.
        boolean mayBeCodes = dates.shortDate() != null && dates.isDotted() && order != Convention.DAY_FIRST;
        if (declared == null && (isContradictory || mayBeCodes)) {
            return plain(DataType.VARCHAR);
        }
        return reading(dates.extent().type(), new Spelling(null, null, order, null, null), ambiguity(dates, order));
    }

    private @Nullable BadRow ambiguity(DateEvidence dates, @Nullable Convention order) {
        if (stated.order() != null || order == Convention.MONTH_FIRST) {
            return null;
        }
        Doubt shortDate = dates.shortDate();
        if (shortDate != null && dates.mayStartWithYears()) {
            String formats = "'%d/%m/%y', '%m/%d/%y' or '%y/%m/%d'";
            return ambiguity(
                    shortDate,
                    "no date in it shows which part is the year. Give dateformat = "
                            + (shortDate.value().contains("/") ? formats : formats.replace('/', '-')));
        }
        return order == null && !dates.isDotted()
                ? ambiguity(
                        dates.answers().doubt(),
                        "no date in it shows whether the day or the month comes first."
                                + " Give dateformat = '%d/%m/%Y' or '%m/%d/%Y'")
                : null;
    }

    private @Nullable Convention settle(Answers answers, Convention usual, @Nullable Convention given) {
        if (given != null || answers.first() != null) {
            return given != null ? given : answers.first();
        }
        for (Set<Convention> proved : List.of(habits.proved(), provedByTable)) {
            if (proved.contains(usual) != proved.contains(usual.opposite())) {
                return proved.contains(usual) ? usual : usual.opposite();
            }
        }
        return null;
    }

    private @Nullable BadRow ambiguity(@Nullable Doubt doubt, String explanation) {
        return doubt == null
                ? null
                : new BadRow(
                        doubt.offset(),
                        BadRow.show(doubt.value()) + " in the column \"" + name + "\" is ambiguous: " + explanation
                                + " to read_csv");
    }
}
