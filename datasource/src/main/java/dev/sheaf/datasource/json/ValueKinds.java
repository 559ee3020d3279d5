package dev.sheaf.datasource.json;

import dev.sheaf.exec.type.DataType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;

/** Tells the {@linkplain JsonKind kinds} of values that are not nested. Belongs to one thread. */
final class ValueKinds {
    /** A DOUBLE holds every whole number of up to this many digits. */
    private static final int DOUBLE_DIGITS = 15;

    private static final List<byte[]> NOT_FINITE = Stream.of("NaN", "Infinity", "-Infinity")
            .map(word -> word.getBytes(StandardCharsets.UTF_8))
            .toList();

    private final IsoText iso = new IsoText();

    /** Of the current token, which is not null. */
    int of(JsonRows rows) {
        JsonParser parser = rows.parser();
        return switch (parser.currentToken()) {
            case VALUE_STRING -> ofString(rows);
            case VALUE_NUMBER_INT ->
                parser.getStringLength() <= DOUBLE_DIGITS ? JsonKind.INTEGER.bit() : ofLongInteger(parser);
            case VALUE_NUMBER_FLOAT ->
                (parser.isNaN() || Double.isFinite(parser.getDoubleValue()) ? JsonKind.FRACTION : JsonKind.TEXT).bit();
            default -> JsonKind.BOOLEAN.bit();
        };
    }

    private int ofString(JsonRows rows) {
        rows.readText();
        int kinds = iso.read(rows.text(), rows.textStart(), rows.textEnd());
        boolean isNotFinite = kinds == JsonKind.TEXT.bit()
                && NOT_FINITE.stream()
                        .anyMatch(word ->
                                Arrays.equals(word, 0, word.length, rows.text(), rows.textStart(), rows.textEnd()));
        return isNotFinite ? JsonKind.NOT_FINITE.bit() : kinds;
    }

    private static int ofLongInteger(JsonParser parser) {
        if (parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            long value = parser.getLongValue();
            boolean survives = value != Long.MAX_VALUE && (long) (double) value == value;
            return JsonKind.INTEGER.bit() | (survives ? 0 : JsonKind.BEYOND_DOUBLE.bit());
        }
        BigDecimal value = parser.getDecimalValue();
        if (value.precision() > DataType.MAX_PRECISION) {
            return JsonKind.TEXT.bit();
        }
        // JavaScript writes doubles up to 1e21 without an exponent, as their shortest digits and then zeros.
        boolean survives = BigDecimal.valueOf(value.doubleValue()).compareTo(value) == 0;
        return JsonKind.BIG_INTEGER.bit() | (survives ? 0 : JsonKind.BEYOND_DOUBLE.bit());
    }
}
