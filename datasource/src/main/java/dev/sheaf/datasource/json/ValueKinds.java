package dev.sheaf.datasource.json;

import dev.sheaf.datasource.csv.value.Convention;
import dev.sheaf.datasource.csv.value.DateExtent;
import dev.sheaf.datasource.csv.value.NumberExtent;
import dev.sheaf.datasource.csv.value.NumberText;
import dev.sheaf.exec.type.DataType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;

/** The kinds of the values at one place, and what their numbers and dates ask of a type. */
final class ValueKinds {
    /** Every type of numbers holds a whole number of this many digits. */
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

    /** Takes in the current token, which starts a value other than null. */
    void include(JsonRows rows, Readers readers) {
        kinds.add(
                switch (rows.parser().currentToken()) {
                    case START_OBJECT -> JsonKind.OBJECT;
                    case START_ARRAY -> JsonKind.ARRAY;
                    case VALUE_TRUE, VALUE_FALSE -> JsonKind.BOOLEAN;
                    case VALUE_STRING -> has(JsonKind.TEXT) ? JsonKind.TEXT : includeString(rows, readers.iso());
                    default -> includeNumber(rows, readers.number());
                });
    }

    void include(ValueKinds other) {
        kinds.addAll(other.kinds);
        numbers.add(other.numbers);
        dates.add(other.dates);
    }

    private JsonKind includeString(JsonRows rows, IsoText iso) {
        rows.readText();
        JsonKind kind = iso.read(rows.text(), rows.textStart(), rows.textEnd());
        if (kind == JsonKind.TIMESTAMP || kind == JsonKind.TIMESTAMPTZ) {
            dates.include(iso.date());
        } else if (kind == JsonKind.TEXT && NOT_FINITE.stream().anyMatch(word -> isText(word, rows))) {
            numbers.includeNonFinite();
            return JsonKind.NOT_FINITE;
        }
        return kind;
    }

    private static boolean isText(byte[] word, JsonRows rows) {
        return Arrays.equals(word, 0, word.length, rows.text(), rows.textStart(), rows.textEnd());
    }

    private JsonKind includeNumber(JsonRows rows, NumberText number) {
        JsonParser parser = rows.parser();
        if (parser.isExpectedNumberIntToken() && parser.getStringLength() <= SHORT_DIGITS) {
            numbers.includeShort(parser.getStringLength(), 0);
        } else if (parser.isNaN()) {
            numbers.includeNonFinite();
        } else {
            rows.readText();
            if (!number.read(rows.text(), rows.textStart(), rows.textEnd(), Convention.DECIMAL_POINT)) {
                return JsonKind.TEXT;
            }
            numbers.include(number);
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
