package dev.sheaf.datasource.csv.detect;

import static dev.sheaf.datasource.csv.value.Convention.DECIMAL_COMMA;
import static dev.sheaf.datasource.csv.value.Convention.DECIMAL_POINT;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.NumberExtent;
import dev.sheaf.datasource.csv.value.NumberText;
import dev.sheaf.datasource.csv.value.PlainNumber;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.csv.value.WordText;
import dev.sheaf.exec.vector.BytesVector;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of a column's {@link Evidence} that concerns numbers, and what tells them from lists and codes. */
final class NumberEvidence {
    /** The digits after the mark, and the most before it, in a value that fits both conventions. */
    private static final int GROUP = 3;

    /** What some value was seen to have. */
    enum Trait {
        DIGITS,
        PLUS,
        GROUPS,
        /** As in {@code 1,234.5}. */
        COMMA_GROUPS,
        FRACTION,
        /** As in {@code 2,05}, which is no list. */
        ZERO_AFTER_MARK,
        /** As in {@code 2,50}. */
        ZERO_AT_END,
        /** As in {@code 192.168.100.200}, which counts for no other trait of marks. */
        ADDRESS,
        /** As in {@code 1.234}. */
        UNDECIDED_POINT,
        /** As in {@code 1,234}. */
        UNDECIDED_COMMA
    }

    private final @Nullable Convention stated;
    private final NumberText number;
    private final PlainNumber plain = new PlainNumber();
    private final BitSet knownForms = new BitSet();
    private final WordText word = new WordText();
    private final Answers answers = new Answers();
    private final NumberExtent extent = new NumberExtent();
    private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);

    /** A bit for each count of digits in a fraction. */
    private long scales;

    /** A bit for each count of marks between thousands. */
    private long groupMarks;

    NumberEvidence(Spelling stated) {
        this.stated = stated.decimal();
        number = new NumberText(stated.thousands());
    }

    /** Takes in a value, and returns whether it can be a number. */
    boolean observe(byte[] data, int start, int end, long offset) {
        boolean isNumber = examine(data, start, end, offset);
        if (isNumber && plain.read(data, start, end)) {
            knownForms.set(plain.form());
        }
        return isNumber;
    }

    /** The first row from {@code from} on that may add something, which a NULL or a number of a known form does not. */
    int skipKnown(BytesVector text, int from, int size) {
        int[] starts = text.starts();
        int[] lengths = text.lengths();
        int row = from;
        while (row < size
                && (text.isNull(row)
                        || (plain.read(text.data(), starts[row], starts[row] + lengths[row])
                                && knownForms.get(plain.form())))) {
            row++;
        }
        return row;
    }

    private boolean examine(byte[] data, int start, int end, long offset) {
        Convention decimal = stated != null ? stated : Objects.requireNonNullElse(answers.first(), DECIMAL_POINT);
        if (!number.read(data, start, end, decimal)) {
            decimal = decimal.opposite();
            if (stated != null || !number.read(data, start, end, decimal)) {
                extent.includeNonFinite();
                return word.isNonFinite(data, start, end);
            }
            answers.prove(decimal);
        } else if (number.isMarked() && stated == null && answers.first() == null) {
            boolean hasPoint = number.hasFraction();
            if (number.read(data, start, end, DECIMAL_COMMA)) {
                noteUndecided(hasPoint);
                answers.noteDoubt(data, start, end, offset);
                return true;
            }
            answers.prove(DECIMAL_POINT);
            number.read(data, start, end, DECIMAL_POINT);
        }
        noteNumber(decimal);
        return !number.hasLeadingZero();
    }

    /** The traits are those of the reading with a decimal comma, the only one for which they are asked. */
    private void noteUndecided(boolean hasPoint) {
        traits.add(hasPoint ? Trait.UNDECIDED_POINT : Trait.UNDECIDED_COMMA);
        noteMarks();
    }

    private void noteNumber(Convention decimal) {
        extent.include(number);
        note(Trait.COMMA_GROUPS, decimal == DECIMAL_POINT && number.groupMarks() > 0);
        if (decimal == DECIMAL_COMMA && number.fitsAddress()) {
            traits.add(Trait.DIGITS);
            traits.add(Trait.ADDRESS);
            groupMarks |= 1L << number.groupMarks();
        } else {
            noteMarks();
        }
    }

    private void noteMarks() {
        traits.add(Trait.DIGITS);
        note(Trait.PLUS, number.hasPlus());
        note(Trait.GROUPS, number.isGrouped());
        groupMarks |= 1L << number.groupMarks();
        if (number.hasFraction()) {
            traits.add(Trait.FRACTION);
            note(Trait.ZERO_AFTER_MARK, number.startsFractionWithZero());
            note(Trait.ZERO_AT_END, number.endsFractionWithZero());
            scales |= 1L << number.scale();
        }
    }

    private void note(Trait trait, boolean present) {
        if (present) {
            traits.add(trait);
        }
    }

    void add(NumberEvidence later) {
        answers.add(later.answers);
        extent.add(later.extent);
        traits.addAll(later.traits);
        scales |= later.scales;
        groupMarks |= later.groupMarks;
    }

    Answers answers() {
        return answers;
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** With the values that fit both conventions read by {@code decimal}. */
    NumberExtent extent(@Nullable Convention decimal) {
        var whole = new NumberExtent();
        whole.add(extent);
        if (has(Trait.UNDECIDED_POINT)) {
            includeUndecided(whole, decimal != DECIMAL_COMMA);
        }
        if (has(Trait.UNDECIDED_COMMA)) {
            includeUndecided(whole, decimal == DECIMAL_COMMA);
        }
        return whole;
    }

    private static void includeUndecided(NumberExtent target, boolean isFraction) {
        target.includeShort(isFraction ? GROUP : 2 * GROUP, isFraction ? GROUP : 0);
    }

    boolean hasOnlyAddresses() {
        return has(Trait.ADDRESS) && !has(Trait.GROUPS) && !has(Trait.FRACTION);
    }

    /** Whether all values have the same number of groups, as versions and telephone numbers do. */
    boolean hasEvenGroups() {
        return Long.bitCount(groupMarks) == 1;
    }

    /** Programs pad all fractions or none, so {@code 3,12} and {@code 3,120} in one column are not their numbers. */
    boolean padsUnevenly() {
        return has(Trait.ZERO_AT_END) && Long.bitCount(scales) > 1;
    }

    /** Whether it has decimal commas in a form that no list has. */
    boolean showsDecimalCommas() {
        return answers.proves(DECIMAL_COMMA)
                && !answers.isContradictory()
                && has(Trait.FRACTION)
                && (has(Trait.GROUPS) || has(Trait.ZERO_AFTER_MARK));
    }

    /** Of a column with decimal points. */
    boolean groupsWithCommas() {
        return has(Trait.COMMA_GROUPS) || has(Trait.UNDECIDED_COMMA);
    }

    /** Commas that may be those of lists are left to the other columns. */
    boolean isSelfEvident() {
        return answers.first() == null ? answers.isSettled() : answers.proves(DECIMAL_POINT) || showsDecimalCommas();
    }

    boolean showsDecimalPoints() {
        return answers.proves(DECIMAL_POINT) && !answers.isContradictory();
    }
}
