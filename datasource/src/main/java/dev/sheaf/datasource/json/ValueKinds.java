package dev.sheaf.datasource.json;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateExtent;
import dev.sheaf.datasource.csv.value.NumberExtent;
import dev.sheaf.datasource.csv.value.NumberText;
import dev.sheaf.exec.json.JsonCursor;
import dev.sheaf.exec.json.JsonCursor.Start;
import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds of the values at one place, and what their numbers and dates ask of a type. */
final class ValueKinds {
    /** Every type of numbers holds a number of this many digits, if it holds its fraction. */
    private static final int SHORT_DIGITS = 15;

    private static final Set<JsonKind> NUMBERS = EnumSet.of(JsonKind.NUMBER, JsonKind.NOT_FINITE);
    private static final List<byte[]> NOT_FINITE =
            Stream.of("NaN", "Infinity", "-Infinity").map(JsonRows::utf8).toList();

    private final Set<JsonKind> kinds = EnumSet.noneOf(JsonKind.class);
    private final NumberExtent numbers = new NumberExtent();
    private final DateExtent dates = new DateExtent();

    /** What one thread reads values with. */
    record Readers(IsoText iso, NumberText number) {
        Readers() {
            this(new IsoText(), new NumberText(""));
        }
    }

    /** Takes in the value that {@code rows} has just read the start of. */
    void include(Start start, JsonCursor rows, Readers readers) {
        kinds.add(
                switch (start) {
                    case OBJECT -> JsonKind.OBJECT;
                    case ARRAY -> JsonKind.ARRAY;
                    case BOOLEAN -> JsonKind.BOOLEAN;
                    case STRING ->
                        has(JsonKind.TEXT)
                                ? JsonKind.TEXT
                                : rows.readText((text, from, to) -> includeString(text, from, to, readers.iso()));
                    default -> includeNumber(start, rows, readers.number());
                });
    }

    void include(ValueKinds other) {
        kinds.addAll(other.kinds);
        numbers.add(other.numbers);
        dates.add(other.dates);
    }

    private JsonKind includeString(byte[] text, int from, int to, IsoText iso) {
        JsonKind kind = iso.read(text, from, to);
        if (kind == JsonKind.TIMESTAMP || kind == JsonKind.TIMESTAMPTZ) {
            dates.include(iso.date());
        } else if (kind == JsonKind.TEXT
                && NOT_FINITE.stream().anyMatch(word -> Arrays.equals(word, 0, word.length, text, from, to))) {
            numbers.includeNonFinite();
            return JsonKind.NOT_FINITE;
        }
        return kind;
    }

    private JsonKind includeNumber(Start start, JsonCursor rows, NumberText number) {
        if (start == Start.NOT_FINITE) {
            numbers.includeNonFinite();
        } else if (rows.isShortNumber(SHORT_DIGITS)) {
            numbers.includeShort(rows.wholeDigits(), rows.scale());
        } else if (rows.readText((text, from, to) -> number.read(text, from, to, Convention.DECIMAL_POINT))) {
            numbers.include(number);
        } else {
            return JsonKind.TEXT;
        }
        return JsonKind.NUMBER;
    }

    boolean has(JsonKind kind) {
        return kinds.contains(kind);
    }

    boolean hasOtherThan(JsonKind kind) {
        return kinds.size() > (has(kind) ? 1 : 0);
    }

    boolean areAll(JsonKind kind) {
        return has(kind) && kinds.size() == 1;
    }

    /** Whether they have no type in common, so that some can be read only as their JSON. */
    boolean areMixed() {
        return kinds.size() > 1
                && !NUMBERS.containsAll(kinds)
                && !kinds.stream().allMatch(JsonKind::isString);
    }

    /** The narrowest type that is not nested and holds all the values. */
    DataType flatType() {
        if (has(JsonKind.NUMBER) && NUMBERS.containsAll(kinds)) {
            return numbers.type();
        }
        return switch (kinds.size() == 1 ? kinds.iterator().next() : JsonKind.TEXT) {
            case BOOLEAN -> DataType.BOOLEAN;
            case DATE -> DataType.DATE;
            case TIME -> DataType.TIME;
            case TIMESTAMP, TIMESTAMPTZ -> dates.type();
            default -> DataType.VARCHAR;
        };
    }
}
