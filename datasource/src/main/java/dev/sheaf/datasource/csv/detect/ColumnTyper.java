package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.detect.Evidence.Kind;
import dev.sheaf.datasource.csv.detect.Evidence.Trait;
import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the evidence about one column into its type and spelling. Where its own values leave a convention open, the
 * other columns of its file decide, and then the other files of its table. If none does, the column is ambiguous.
 */
final class ColumnTyper {
    /** The digits after the mark in a value that fits both conventions. */
    private static final int UNDECIDED_SCALE = 3;

    private final CsvFile file;
    private final int position;
    private final Evidence evidence;
    private final Spelling stated;
    private final Set<Convention> provedByFile;
    private final Set<Convention> provedByTable;

    ColumnTyper(
            CsvFile file, int position, Spelling stated, Set<Convention> provedByFile, Set<Convention> provedByTable) {
        this.file = file;
        this.position = position;
        this.evidence = file.evidence().get(position);
        this.stated = stated;
        this.provedByFile = provedByFile;
        this.provedByTable = provedByTable;
    }

    /** The conventions that the file's numbers and dates prove. */
    static Set<Convention> provedBy(CsvFile file) {
        Set<Convention> proved = EnumSet.noneOf(Convention.class);
        for (Evidence column : file.evidence()) {
            if (column.kind() != null && !hasQuotedCommas(file, column)) {
                Arrays.stream(Convention.values()).filter(column::proves).forEach(proved::add);
            }
        }
        return proved;
    }

    /** Between commas, {@code "1,5"} and {@code "1,234"} are as likely to be lists as numbers, unless the file shows otherwise. */
    private static boolean hasQuotedCommas(CsvFile file, Evidence column) {
        return column.declared() == null
                && file.layout().dialect().delimiter().equals(",")
                && !column.proves(Convention.DECIMAL_POINT)
                && (column.proves(Convention.DECIMAL_COMMA)
                        || (column.has(Trait.UNDECIDED_COMMA)
                                && file.evidence().stream().noneMatch(ColumnTyper::groupsWithCommas)));
    }

    private static boolean groupsWithCommas(Evidence column) {
        return column.kind() == Kind.NUMBER
                && column.proves(Convention.DECIMAL_POINT)
                && (column.has(Trait.GROUPS) || column.has(Trait.UNDECIDED_COMMA));
    }

    ColumnReading decide() {
        return switch (evidence.kind()) {
            case null -> plain(evidence.has(Trait.VALUE) ? DataType.VARCHAR : DataType.NULL);
            case Kind.BOOLEAN -> plain(DataType.BOOLEAN);
            case Kind.TIME -> plain(DataType.TIME);
            case Kind.STATED_DATE -> formatted(DataType.DATE);
            case Kind.STATED_TIMESTAMP -> formatted(DataType.TIMESTAMP);
            case Kind.NUMBER -> number();
            case Kind.DATE -> date();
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

    private ColumnReading number() {
        if (evidence.declared() == null
                && (contradicts(Convention.DECIMAL_POINT, stated.decimal())
                        || hasQuotedCommas(file, evidence)
                        || !evidence.has(Trait.DIGITS))) {
            return plain(DataType.VARCHAR);
        }
        Convention decimal = settle(Convention.DECIMAL_POINT, stated.decimal());
        // A point is a decimal point except where semicolons hint at a locale that has decimal commas.
        boolean suspect = evidence.has(Trait.UNDECIDED_COMMA)
                || (evidence.declared() == null
                        && file.layout().dialect().delimiter().equals(";"));
        BadRow ambiguity = decimal == null && suspect
                ? ambiguity("its mark could be a decimal or a thousands separator. Give decimal_separator = '.' or ','")
                : null;
        return reading(numberType(decimal), new Spelling(decimal, stated.thousands(), null, null, null), ambiguity);
    }

    private DataType numberType(@Nullable Convention decimal) {
        boolean undecidedFraction =
                evidence.has(decimal == Convention.DECIMAL_COMMA ? Trait.UNDECIDED_COMMA : Trait.UNDECIDED_POINT);
        if (evidence.has(Trait.FLOATING)) {
            return DataType.DOUBLE;
        }
        if (!evidence.has(Trait.FRACTION) && !undecidedFraction) {
            // Whole numbers with a plus are mostly telephone numbers.
            if (evidence.has(Trait.PLUS) || evidence.wholeDigits() > DataType.MAX_PRECISION) {
                return DataType.VARCHAR;
            }
            return evidence.has(Trait.BEYOND_BIGINT) ? DataType.decimal(DataType.MAX_PRECISION, 0) : DataType.BIGINT;
        }
        int scale = Math.max(evidence.scale(), undecidedFraction ? UNDECIDED_SCALE : 0);
        boolean exact = evidence.has(Trait.BEYOND_DOUBLE)
                && Math.max(evidence.wholeDigits(), 2 * UNDECIDED_SCALE) + scale <= DataType.MAX_PRECISION;
        return exact ? DataType.decimal(DataType.MAX_PRECISION, scale) : DataType.DOUBLE;
    }

    private ColumnReading date() {
        DataType declared = evidence.declared();
        if (declared != null
                && (declared.equals(DataType.DATE) ? stated.dateFormat() : stated.timestampFormat()) != null) {
            return formatted(declared);
        }
        if (declared == null && contradicts(Convention.DAY_FIRST, stated.order())) {
            return plain(DataType.VARCHAR);
        }
        Convention order = settle(Convention.DAY_FIRST, stated.order());
        BadRow ambiguity = order == null && !evidence.isDotted()
                ? ambiguity("no date in it shows whether the day or the month comes first."
                        + " Give dateformat = '%d/%m/%Y' or '%m/%d/%Y'")
                : null;
        return reading(dateType(), new Spelling(null, null, order, null, null), ambiguity);
    }

    private DataType dateType() {
        if (evidence.has(Trait.ZONE)) {
            return DataType.TIMESTAMPTZ;
        }
        if (evidence.has(Trait.NANOS)) {
            return DataType.TIMESTAMP_NS;
        }
        return evidence.has(Trait.CLOCK) ? DataType.TIMESTAMP : DataType.DATE;
    }

    /** Whether the values need both answers to {@code usual}'s question. With a stated one, the scan names the misfit. */
    private boolean contradicts(Convention usual, @Nullable Convention given) {
        return given == null && evidence.proves(usual) && evidence.proves(usual.opposite());
    }

    private @Nullable Convention settle(Convention usual, @Nullable Convention given) {
        if (given != null) {
            return given;
        }
        if (evidence.proves(usual) || evidence.proves(usual.opposite())) {
            return evidence.firstProved(usual);
        }
        for (Set<Convention> proved : List.of(provedByFile, provedByTable)) {
            if (proved.contains(usual) != proved.contains(usual.opposite())) {
                return proved.contains(usual) ? usual : usual.opposite();
            }
        }
        return null;
    }

    private @Nullable BadRow ambiguity(String explanation) {
        Evidence.Doubt doubt = evidence.doubt();
        return doubt == null
                ? null
                : new BadRow(
                        doubt.offset(),
                        BadRow.show(doubt.value()) + " in the column \""
                                + file.names().get(position) + "\" is ambiguous: " + explanation + " to read_csv");
    }
}
