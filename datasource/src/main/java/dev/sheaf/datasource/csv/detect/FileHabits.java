package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.detect.Evidence.Kind;
import dev.sheaf.datasource.csv.detect.NumberEvidence.Trait;
import dev.sheaf.datasource.csv.value.Convention;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What the columns of one file say together: how it writes numbers and dates, and so what only looks like a number. */
final class FileHabits {
    private final String delimiter;
    private final boolean writesPoints;
    private final boolean writesCommas;
    private final boolean groupsWithCommas;
    private final Set<Convention> proved = EnumSet.noneOf(Convention.class);

    FileHabits(CsvFile file) {
        delimiter = file.layout().dialect().delimiter();
        List<NumberEvidence> numbers = file.evidence().stream()
                .filter(column -> column.kind() == Kind.NUMBER)
                .map(Evidence::numbers)
                .toList();
        writesPoints = numbers.stream().anyMatch(NumberEvidence::showsDecimalPoints);
        writesCommas = numbers.stream().anyMatch(NumberEvidence::showsDecimalCommas);
        groupsWithCommas =
                numbers.stream().anyMatch(column -> column.showsDecimalPoints() && column.groupsWithCommas());
        for (Evidence column : file.evidence()) {
            if (column.kind() == Kind.NUMBER && (column.declared() != null || !mayBeCodes(column.numbers()))) {
                include(column.numbers().answers());
            } else if (column.kind() == Kind.DATE && !column.dates().mayStartWithYears()) {
                include(column.dates().answers());
            }
        }
    }

    private void include(Answers answers) {
        EnumSet.allOf(Convention.class).stream().filter(answers::proves).forEach(proved::add);
    }

    String delimiter() {
        return delimiter;
    }

    /** Semicolons are the delimiter of the locales that have decimal commas. */
    boolean hintsAtDecimalCommas() {
        return delimiter.equals(";");
    }

    /** The conventions that the file's numbers and dates prove. */
    Set<Convention> proved() {
        return proved;
    }

    /** Whether a column's marks may as well be those of lists, as in {@code 3,12}, or of codes, as in {@code 1.100.200}. */
    boolean mayBeCodes(NumberEvidence column) {
        if (column.hasOnlyAddresses()) {
            return true;
        }
        boolean betweenCommas = delimiter.equals(",");
        if (column.answers().first() == null) {
            return betweenCommas && column.has(Trait.UNDECIDED_COMMA) && !groupsWithCommas && !writesCommas;
        }
        if (column.answers().proves(Convention.DECIMAL_POINT) || column.showsDecimalCommas()) {
            return false;
        }
        if (writesPoints || (betweenCommas && !writesCommas)) {
            return true;
        }
        return !hintsAtDecimalCommas()
                && (column.has(Trait.FRACTION) ? column.padsUnevenly() : column.hasEvenGroups() && !writesCommas);
    }
}
