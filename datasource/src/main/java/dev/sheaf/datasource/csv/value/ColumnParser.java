package dev.sheaf.datasource.csv.value;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Interval;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Converts a column of text to its type. Numbers and dates are read here, in the file's spelling. What is left goes to
 * CAST, so a declared type accepts all that a cast to it does. Belongs to one worker.
 */
public final class ColumnParser {
    private final DataType type;
    private final TimeZone zone;
    private final Convention decimal;
    private final boolean groupsWithPoints;
    private final Convention order;
    private final @Nullable StatedFormat format;
    private final NumberText number;
    private final PlainNumber plain = new PlainNumber();
    private final DateText date = new DateText();
    private final WordText word = new WordText();
    private final Kernel cast;
    private final BytesVector castInput;
    private final Selection castRows = new Selection();
    private final int[] unusualRows;
    private final FlatVector result;
    private int castCount;

    public ColumnParser(DataType type, Spelling spelling, TimeZone zone, MemoryReservation memory) {
        this.zone = type.kind() == TypeKind.TIMESTAMPTZ ? zone : TimeZone.UTC;
        this.type = type;
        decimal = Objects.requireNonNullElse(spelling.decimal(), Convention.DECIMAL_POINT);
        groupsWithPoints = ".".equals(spelling.thousands());
        order = Objects.requireNonNullElse(spelling.order(), Convention.DAY_FIRST);
        String codes = spelling.timestampFormat() == null ? spelling.dateFormat() : spelling.timestampFormat();
        format = codes == null ? null : new StatedFormat(codes);
        number = new NumberText(spelling.thousands());
        cast = Casts.function(true, zone).kernel(new CallSite(List.of(Argument.of(DataType.VARCHAR)), type), memory);
        castInput = new BytesVector(Batch.CAPACITY, memory);
        unusualRows = memory.ints(Batch.CAPACITY);
        result = FlatVector.allocate(type, Batch.CAPACITY, memory);
    }

    /** The values of the last {@link #parse}. */
    public FlatVector result() {
        return result;
    }

    /** Converts the live rows, and returns the first that is no value of the type, or -1. */
    public int parse(BytesVector text, Selection rows) {
        result.reset();
        castInput.reset();
        castCount = 0;
        int count = parseUsual(text, rows);
        int failed = -1;
        for (int i = 0; i < count && failed < 0; i++) {
            failed = parseRow(text, unusualRows[i]) ? -1 : unusualRows[i];
        }
        cast.apply(new FlatVector[] {castInput}, castRows.setCount(castCount), result);
        for (int i = 0; i < castCount; i++) {
            if (result.isNull(castRows.rows()[i])) {
                return castRows.rows()[i];
            }
        }
        return failed;
    }

    /** Converts the plain numbers of the detected types in a loop of their own. Returns how many rows that leaves. */
    private int parseUsual(BytesVector text, Selection rows) {
        boolean isDouble = type.kind() == TypeKind.DOUBLE;
        boolean readsPlain = isDouble || type.kind() == TypeKind.BIGINT;
        boolean takesFractions = isDouble && decimal == Convention.DECIMAL_POINT && !groupsWithPoints;
        byte[] data = text.data();
        int[] starts = text.starts();
        int[] lengths = text.lengths();
        int[] live = rows.rows();
        int left = 0;
        for (int i = 0; i < rows.count(); i++) {
            int row = live[i];
            if (readsPlain
                    && !text.isNull(row)
                    && plain.read(data, starts[row], starts[row] + lengths[row])
                    && (takesFractions || plain.scale() == 0)) {
                store(isDouble ? Double.doubleToRawLongBits(plain.toDouble()) : plain.toLong(), row);
            } else {
                unusualRows[left++] = row;
            }
        }
        return left;
    }

    private boolean parseRow(BytesVector text, int row) {
        byte[] data = text.data();
        int start = text.starts()[row];
        int end = start + text.lengths()[row];
        boolean mayBeBlank = type.isBytes() && !type.equals(DataType.UUID);
        if (text.isNull(row) || (!mayBeBlank && word.isBlank(data, start, end))) {
            result.setNull(row);
            return true;
        }
        switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> {
                if (number.read(data, start, end, decimal)) {
                    return storeNumber(row);
                }
                if (!word.isNonFinite(data, start, end)) {
                    return false;
                }
            }
            case DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> {
                if (format != null) {
                    return storeMicros(format.read(data, start, end, zone), row);
                }
                if (date.read(data, start, end)) {
                    return storeDate(row);
                }
            }
            case TIME -> {
                if (date.readTime(data, start, end)) {
                    return store(date.nanos() / Timeline.NANOS_PER_MICRO, row);
                }
            }
            default -> {}
        }
        castInput.set(row, data, start, end - start);
        castRows.rows()[castCount++] = row;
        return true;
    }

    private boolean storeNumber(int row) {
        if (type.kind() == TypeKind.DOUBLE) {
            double value = number.toDouble();
            return Double.isFinite(value) && store(Double.doubleToRawLongBits(value), row);
        }
        if (type.kind() == TypeKind.BIGINT && number.isLong()) {
            return store(number.toLong(), row);
        }
        // A cast would round the fraction away.
        if (type.isInteger() && number.toDouble() != Math.rint(number.toDouble())) {
            return false;
        }
        number.storePlain(castInput, row);
        castRows.rows()[castCount++] = row;
        return true;
    }

    private boolean storeDate(int row) {
        long day = date.epochDay(order);
        if (day == DateText.NO_DAY) {
            return false;
        }
        long offset = type.kind() == TypeKind.TIMESTAMPTZ && date.hasZone()
                ? date.offsetSeconds()
                : zone.offsetAtReading(day * Timeline.SECONDS_PER_DAY + date.nanos() / Timeline.NANOS_PER_SECOND);
        return storePoint(day, date.nanos(), offset * Timeline.NANOS_PER_SECOND, row);
    }

    private boolean storeMicros(OptionalLong parsed, int row) {
        if (parsed.isEmpty()) {
            return false;
        }
        long micros = parsed.getAsLong();
        long nanos = Math.floorMod(micros, Interval.MICROS_PER_DAY) * Timeline.NANOS_PER_MICRO;
        return storePoint(Math.floorDiv(micros, Interval.MICROS_PER_DAY), nanos, 0, row);
    }

    private boolean storePoint(long day, long nanos, long offsetNanos, int row) {
        if (type.kind() == TypeKind.DATE) {
            return store(day, row);
        }
        long ticksPerDay = Timeline.ticksPerDay(type);
        long ticks = Math.floorDiv(nanos - offsetNanos, Timeline.NANOS_PER_DAY / ticksPerDay);
        try {
            return store(Timeline.ticksExact(day, ticks, ticksPerDay), row);
        } catch (ArithmeticException _) {
            return false;
        }
    }

    private boolean store(long bits, int row) {
        ((FixedVector) result).values()[row] = bits;
        return true;
    }
}
