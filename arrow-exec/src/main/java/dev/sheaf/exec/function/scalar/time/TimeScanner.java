package dev.sheaf.exec.function.scalar.time;

import dev.sheaf.exec.function.scalar.time.TimeFormat.Coded;
import dev.sheaf.exec.function.scalar.time.TimeFormat.Literal;
import dev.sheaf.exec.function.scalar.time.TimeFormat.Piece;
import dev.sheaf.exec.function.scalar.time.TimeFormat.Word;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.ZoneNames;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads one text in a {@link TimeFormat}, in any letter case. Each method tells whether the text fits so far. */
final class TimeScanner {
    private static final int MAX_FRACTION_DIGITS = 9;
    private static final int MAX_EPOCH_DIGITS = 12;

    private final String text;
    private final TimeFields fields = new TimeFields();
    private int position;

    TimeScanner(String text) {
        this.text = text;
    }

    /** Null if the text does not fit. */
    @Nullable
    TimeFields scan(List<Piece> pieces) {
        for (int i = 0; i < pieces.size(); i++) {
            boolean fits = switch (pieces.get(i)) {
                case Literal(char character) -> literal(character);
                case Coded(TimeCode code, boolean _) -> code(code, isNumber(pieces, i - 1), isNumber(pieces, i + 1));
                case Word(TimeCode code, UnaryOperator<String> _) -> word(code);
            };
            if (!fits) {
                return null;
            }
        }
        return position == text.length() ? fields : null;
    }

    private static boolean isNumber(List<Piece> pieces, int index) {
        return index >= 0
                && index < pieces.size()
                && pieces.get(index) instanceof Coded coded
                && coded.code().width > 0;
    }

    /** Any run of white space in the format matches any run of it in the text. */
    private boolean literal(char character) {
        if (!Character.isWhitespace(character)) {
            return accept(String.valueOf(character));
        }
        skipSpaces();
        return position > 0 && Character.isWhitespace(text.charAt(position - 1));
    }

    private boolean code(TimeCode code, boolean followsNumber, boolean precedesNumber) {
        return switch (code) {
            case MONTH_NAME, SHORT_MONTH_NAME -> name(TimeCode.MONTHS, TimeCode.MONTH);
            case WEEKDAY_NAME, SHORT_WEEKDAY_NAME -> name(TimeCode.WEEKDAYS, TimeCode.WEEKDAY_FROM_MONDAY);
            case HALF_OF_DAY -> name(TimeCode.HALVES_OF_DAY, code);
            case MILLISECONDS, MICROSECONDS, NANOSECONDS -> fraction(precedesNumber ? code.width : MAX_FRACTION_DIGITS);
            case OFFSET, FULL_OFFSET -> offset();
            case ZONE -> zone();
            case OPTIONAL_FRACTION -> !accept(".") || fraction(MAX_FRACTION_DIGITS);
            case EPOCH_SECONDS -> epochSeconds();
            case DAY, SPACED_DAY -> {
                skipSpaces();
                yield fields.set(TimeCode.DAY, digits(1, code.width));
            }
            // Nobody who writes 12-AUG-20 means the first century.
            case YEAR, ISO_YEAR -> fields.set(code, digits(code.width, code.width));
            // Where digits touch, a single one means that an earlier field has taken the other.
            case SHORT_YEAR -> fields.set(code, digits(followsNumber || precedesNumber ? code.width : 1, code.width));
            default -> fields.set(code, digits(1, code.width));
        };
    }

    /** It may have been padded. */
    private boolean word(TimeCode code) {
        boolean fits = code(code, false, false);
        while (text.startsWith("  ", position)) {
            position++;
        }
        return fits;
    }

    private boolean epochSeconds() {
        long sign = accept("-") ? -1 : 1;
        int start = position;
        while (position - start < MAX_EPOCH_DIGITS && position < text.length() && isDigit(text.charAt(position))) {
            position++;
        }
        if (position > start) {
            fields.setEpochSecond(sign * Long.parseLong(text, start, position, 10));
        }
        return position > start;
    }

    /** A whole name or its short form, which stands for its place in {@code names}, from 1. */
    private boolean name(List<String> names, TimeCode field) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (accept(name) || accept(name.substring(0, Math.min(name.length(), TimeCode.SHORT_NAME_LENGTH)))) {
                return fields.set(field, i + 1);
            }
        }
        return false;
    }

    private boolean fraction(int maxDigits) {
        int start = position;
        int nanos = digits(1, maxDigits);
        for (int place = position - start; place < MAX_FRACTION_DIGITS; place++) {
            nanos *= 10;
        }
        return fields.set(TimeCode.NANOSECONDS, nanos);
    }

    /** {@code Z}, or a sign and hours, perhaps with minutes and seconds, with or without colons. */
    private boolean offset() {
        int seconds = 0;
        if (!accept("Z")) {
            boolean isBehind = accept("-");
            int hours = isBehind || accept("+") ? digits(1, 2) : -1;
            int minutes = sixtieths();
            int rest = sixtieths();
            seconds = (isBehind ? -1 : 1) * ((hours * 60 + minutes) * 60 + rest);
            if ((hours | minutes | rest) < 0 || Math.abs(seconds) > ZoneOffset.MAX.getTotalSeconds()) {
                return false;
            }
        }
        fields.setOffset(seconds);
        return true;
    }

    /** The minutes or seconds of an offset: 0 if there are none, and -1 if there are too many. */
    private int sixtieths() {
        int start = position;
        accept(":");
        int value = digits(2, 2);
        if (value < 0) {
            position = start;
            return 0;
        }
        return value < 60 ? value : -1;
    }

    /** The longest name that stands here, so that the zone may touch what follows it. Some zones print as an offset. */
    private boolean zone() {
        for (int end = Math.min(text.length(), position + ZoneNames.MAX_NAME_LENGTH); end > position; end--) {
            boolean endsWord = end == text.length() || !Character.isLetter(text.charAt(end));
            TimeZone zone = endsWord ? ZoneNames.findByName(text.substring(position, end)) : null;
            if (zone != null) {
                position = end;
                fields.setZone(zone);
                return true;
            }
        }
        return offset();
    }

    /** The value of the digits here, or -1 if there are too few. */
    private int digits(int least, int most) {
        int start = position;
        int value = 0;
        while (position - start < most && position < text.length() && isDigit(text.charAt(position))) {
            value = 10 * value + text.charAt(position++) - '0';
        }
        return position - start < least ? -1 : value;
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }

    private boolean accept(String expected) {
        boolean found = text.regionMatches(true, position, expected, 0, expected.length());
        position += found ? expected.length() : 0;
        return found;
    }

    private void skipSpaces() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
    }
}
