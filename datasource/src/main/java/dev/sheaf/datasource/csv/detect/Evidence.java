package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateText;
import dev.sheaf.datasource.csv.value.NumberText;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.csv.value.StatedFormat;
import dev.sheaf.datasource.csv.value.WordText;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one column say about its type. Each value can only rule kinds out, so the evidence of separate
 * chunks {@linkplain #add adds up} to that of the whole file, and the last row counts as much as the first.
 */
final class Evidence {
    private static final int EXACT_WHOLE_DIGITS = 15;

    /** What a column can be other than text, in order of preference. */
    enum Kind {
        STATED_DATE,
        STATED_TIMESTAMP,
        BOOLEAN,
        NUMBER,
        DATE,
        TIME
    }

    /** What some value was seen to have. */
    enum Trait {
        VALUE,
        DIGITS,
        PLUS,
        FRACTION,
        GROUPS,
        /** An exponent, NaN or an infinity. */
        FLOATING,
        BEYOND_BIGINT,
        BEYOND_DOUBLE,
        /** As in {@code 1.234}. */
        UNDECIDED_POINT,
        /** As in {@code 1,234}. */
        UNDECIDED_COMMA,
        CLOCK,
        ZONE,
        NANOS
    }

    /** A value that reads differently under two conventions. */
    record Doubt(long offset, String value) {}

    private static final Kind[] KINDS = Kind.values();

    private final @Nullable DataType declared;
    private final Spelling stated;
    private final NumberText number;
    private final DateText date = new DateText();
    private final WordText word = new WordText();
    private final @Nullable StatedFormat dateFormat;
    private final @Nullable StatedFormat timestampFormat;
    private final EnumSet<Kind> possible;
    private final EnumSet<Kind> tested;
    private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);

    /** The conventions without which some value could not be read, the earliest first. */
    private final List<Convention> proved = new ArrayList<>();

    private @Nullable Doubt doubt;
    private boolean dotted;
    private int wholeDigits;
    private int scale;
    private long values;
    private long bytes;

    /** A column of a {@code declared} type still needs its conventions found, whatever faulty values it has. */
    Evidence(@Nullable DataType declared, Spelling stated) {
        this.declared = declared;
        this.stated = stated;
        number = new NumberText(stated.thousands());
        dateFormat = stated.dateFormat() == null ? null : new StatedFormat(stated.dateFormat());
        timestampFormat = stated.timestampFormat() == null ? null : new StatedFormat(stated.timestampFormat());
        possible = EnumSet.allOf(Kind.class);
        tested = declared == null ? possible : kindsOf(declared);
    }

    private static EnumSet<Kind> kindsOf(DataType type) {
        return switch (type.kind()) {
            case DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> EnumSet.of(Kind.DATE);
            default -> type.isNumeric() ? EnumSet.of(Kind.NUMBER) : EnumSet.noneOf(Kind.class);
        };
    }

    /** Takes in a value that is not NULL, from the row at {@code offset}. */
    void observe(byte[] data, int start, int end, long offset) {
        values++;
        bytes += end - start;
        if (tested.isEmpty() || word.isBlank(data, start, end)) {
            return;
        }
        traits.add(Trait.VALUE);
        for (Kind kind : KINDS) {
            if (tested.contains(kind) && !fits(kind, data, start, end, offset)) {
                possible.remove(kind);
            }
        }
    }

    private boolean fits(Kind kind, byte[] data, int start, int end, long offset) {
        return switch (kind) {
            case STATED_DATE ->
                dateFormat != null && dateFormat.read(data, start, end).isPresent();
            case STATED_TIMESTAMP ->
                timestampFormat != null
                        && timestampFormat.read(data, start, end).isPresent();
            case BOOLEAN -> word.isBoolean(data, start, end);
            case NUMBER -> fitsNumber(data, start, end, offset);
            case DATE -> fitsDate(data, start, end, offset);
            case TIME -> date.readTime(data, start, end);
        };
    }

    private boolean fitsNumber(byte[] data, int start, int end, long offset) {
        Convention first = stated.decimal() != null ? stated.decimal() : firstProved(Convention.DECIMAL_POINT);
        if (!number.read(data, start, end, first)) {
            if (stated.decimal() != null || !number.read(data, start, end, first.opposite())) {
                traits.add(Trait.FLOATING);
                return word.isNonFinite(data, start, end);
            }
            prove(first.opposite());
        } else if (number.isMarked() && stated.decimal() == null && !proved.contains(first)) {
            boolean hasPoint = number.hasFraction();
            if (number.read(data, start, end, first.opposite())) {
                traits.add(hasPoint ? Trait.UNDECIDED_POINT : Trait.UNDECIDED_COMMA);
                traits.add(Trait.DIGITS);
                noteDoubt(data, start, end, offset);
                return true;
            }
            prove(first);
            number.read(data, start, end, first);
        }
        noteNumber();
        return !number.hasLeadingZero();
    }

    private void noteNumber() {
        traits.add(Trait.DIGITS);
        note(Trait.PLUS, number.hasPlus());
        note(Trait.GROUPS, number.groupMarks() > 0);
        note(Trait.FRACTION, number.hasFraction());
        note(Trait.FLOATING, number.hasExponent());
        note(Trait.BEYOND_BIGINT, !number.isLong());
        note(Trait.BEYOND_DOUBLE, number.wholeDigits() > EXACT_WHOLE_DIGITS || !number.isDouble());
        wholeDigits = Math.max(wholeDigits, number.wholeDigits());
        scale = Math.max(scale, number.scale());
    }

    private boolean fitsDate(byte[] data, int start, int end, long offset) {
        if (!date.read(data, start, end)) {
            return false;
        }
        note(Trait.CLOCK, date.hasTime());
        note(Trait.ZONE, date.hasZone());
        note(Trait.NANOS, date.nanos() % Timeline.NANOS_PER_MICRO != 0);
        long dayFirst = date.epochDay(Convention.DAY_FIRST);
        long monthFirst = date.epochDay(Convention.MONTH_FIRST);
        if (dayFirst == DateText.NO_DAY || monthFirst == DateText.NO_DAY) {
            prove(dayFirst == DateText.NO_DAY ? Convention.MONTH_FIRST : Convention.DAY_FIRST);
        } else if (dayFirst != monthFirst) {
            dotted |= date.isDotted();
            noteDoubt(data, start, end, offset);
        }
        return true;
    }

    private void note(Trait trait, boolean present) {
        if (present) {
            traits.add(trait);
        }
    }

    private void prove(Convention convention) {
        if (!proved.contains(convention)) {
            proved.add(convention);
        }
    }

    private void noteDoubt(byte[] data, int start, int end, long offset) {
        if (doubt == null) {
            doubt = new Doubt(offset, new String(data, start, end - start, StandardCharsets.UTF_8).strip());
        }
    }

    /** Takes in the evidence of a later part of the same column. */
    void add(Evidence later) {
        possible.retainAll(later.possible);
        traits.addAll(later.traits);
        later.proved.forEach(this::prove);
        doubt = doubt == null ? later.doubt : doubt;
        dotted |= later.dotted;
        wholeDigits = Math.max(wholeDigits, later.wholeDigits);
        scale = Math.max(scale, later.scale);
        values += later.values;
        bytes += later.bytes;
    }

    /** The answer to {@code usual}'s question that a value proved first, or else {@code usual}. */
    Convention firstProved(Convention usual) {
        int other = proved.indexOf(usual.opposite());
        int same = proved.indexOf(usual);
        return other >= 0 && (same < 0 || other < same) ? usual.opposite() : usual;
    }

    boolean proves(Convention convention) {
        return proved.contains(convention);
    }

    /** What every value fits, or null for text. A column of no values fits everything, and has no kind either. */
    @Nullable
    Kind kind() {
        if (declared != null) {
            return tested.isEmpty() ? null : tested.iterator().next();
        }
        return possible.isEmpty() || !has(Trait.VALUE)
                ? null
                : possible.iterator().next();
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    @Nullable
    DataType declared() {
        return declared;
    }

    @Nullable
    Doubt doubt() {
        return doubt;
    }

    boolean isDotted() {
        return dotted;
    }

    int wholeDigits() {
        return wholeDigits;
    }

    int scale() {
        return scale;
    }

    long values() {
        return values;
    }

    long bytes() {
        return bytes;
    }
}
