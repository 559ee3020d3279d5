package dev.sheaf.datasource.csv.detect;

import dev.sheaf.datasource.csv.text.RowBatch;
import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateText;
import dev.sheaf.datasource.csv.value.Spelling;
import dev.sheaf.datasource.csv.value.StatedFormat;
import dev.sheaf.datasource.csv.value.WordText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one column say about its type. Each value can only rule kinds out, so the evidence of separate
 * chunks {@linkplain #add adds up} to that of the whole file, and the last row counts as much as the first.
 */
final class Evidence {
    /** What a column can be other than text, in order of preference. */
    enum Kind {
        STATED_DATE,
        STATED_TIMESTAMP,
        BOOLEAN,
        NUMBER,
        DATE,
        TIME
    }

    private static final Kind[] KINDS = Kind.values();

    private final @Nullable DataType declared;
    private final NumberEvidence numbers;
    private final DateEvidence dates = new DateEvidence();
    private final DateText time = new DateText();
    private final WordText word = new WordText();
    private final @Nullable StatedFormat dateFormat;
    private final @Nullable StatedFormat timestampFormat;
    private final EnumSet<Kind> possible;
    private final EnumSet<Kind> tested;
    private boolean hasValue;

    // What is left to test. The first value nearly always leaves one kind or none.
    private boolean isText;
    private @Nullable Kind onlyKind;

    private long values;
    private long bytes;

    /** A column of a {@code declared} type still needs its conventions found, whatever faulty values it has. */
    Evidence(@Nullable DataType declared, Spelling stated) {
        this.declared = declared;
        numbers = new NumberEvidence(stated);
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

    /** Takes in one column of some rows. */
    void observe(RowBatch batch, int column) {
        BytesVector text = batch.column(column);
        measure(text, batch.size());
        for (int row = 0; !isText; row++) {
            row = onlyKind == Kind.NUMBER ? numbers.skipKnown(text, row, batch.size()) : row;
            if (row == batch.size()) {
                return;
            }
            if (!text.isNull(row)) {
                examine(text.data(), text.starts()[row], text.starts()[row] + text.lengths()[row], batch.offset(row));
            }
        }
    }

    private void measure(BytesVector text, int size) {
        for (int row = 0; row < size; row++) {
            if (!text.isNull(row)) {
                values++;
                bytes += text.lengths()[row];
            }
        }
    }

    private void examine(byte[] data, int start, int end, long offset) {
        if (word.isBlank(data, start, end) || (onlyKind != null && fits(onlyKind, data, start, end, offset))) {
            return;
        }
        hasValue = true;
        for (Kind kind : KINDS) {
            if (tested.contains(kind) && !fits(kind, data, start, end, offset)) {
                possible.remove(kind);
            }
        }
        isText = tested.isEmpty();
        onlyKind = tested.size() == 1 ? tested.iterator().next() : null;
    }

    private boolean fits(Kind kind, byte[] data, int start, int end, long offset) {
        return switch (kind) {
            case STATED_DATE ->
                dateFormat != null && dateFormat.read(data, start, end).isPresent();
            case STATED_TIMESTAMP ->
                timestampFormat != null
                        && timestampFormat.read(data, start, end).isPresent();
            case BOOLEAN -> word.isBoolean(data, start, end);
            case NUMBER -> numbers.observe(data, start, end, offset);
            case DATE -> dates.observe(data, start, end, offset);
            case TIME -> time.readTime(data, start, end) && !time.hasNanos();
        };
    }

    /** Takes in the evidence of a later part of the same column. */
    void add(Evidence later) {
        possible.retainAll(later.possible);
        numbers.add(later.numbers);
        dates.add(later.dates);
        hasValue |= later.hasValue;
        values += later.values;
        bytes += later.bytes;
    }

    /** What every value fits, or null for text. A column of no values fits everything, and has no kind either. */
    @Nullable
    Kind kind() {
        if (declared != null) {
            return tested.isEmpty() ? null : tested.iterator().next();
        }
        return possible.isEmpty() || !hasValue ? null : possible.iterator().next();
    }

    /** Whether the values settle how they are read, without the {@link FileHabits} that other columns show. */
    boolean isSelfEvident() {
        return switch (kind()) {
            case Kind.NUMBER -> numbers.isSelfEvident();
            case Kind.DATE -> dates.shortDate() == null && dates.answers().isSettled();
            case null, default -> true;
        };
    }

    /** The convention that the values prove. */
    @Nullable
    Convention ownConvention() {
        return switch (kind()) {
            case Kind.NUMBER -> numbers.answers().first();
            case Kind.DATE -> dates.answers().first();
            case null, default -> null;
        };
    }

    /** Whether some value is more than blanks. */
    boolean hasValue() {
        return hasValue;
    }

    @Nullable
    DataType declared() {
        return declared;
    }

    /** The type of the timestamps in the stated format. */
    DataType statedTimestampType() {
        return timestampFormat != null && timestampFormat.namesInstant() ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
    }

    NumberEvidence numbers() {
        return numbers;
    }

    DateEvidence dates() {
        return dates;
    }

    long values() {
        return values;
    }

    long bytes() {
        return bytes;
    }
}
