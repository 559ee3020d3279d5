package dev.sheaf.exec.function.scalar.time;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A format of {@code strftime} and {@code strptime}. It is immutable.
 *
 * <p>The JDK's formatter cannot stand in: it either demands leading zeros or reads any number of digits, and it takes
 * an offset with a colon or one without, but not both.
 */
public final class TimeFormat {
    /** One step of a format. */
    sealed interface Piece {}

    record Literal(char character) implements Piece {}

    record Coded(TimeCode code, boolean isPadded) implements Piece {}

    /** A name, in the letter case and the width that {@code style} gives it. */
    record Word(TimeCode code, UnaryOperator<String> style) implements Piece {}

    /** The codes of several characters, which DataFusion has. */
    private static final Pattern LONG_CODE = Pattern.compile("\\.?[369]f|\\.f|[:#]z");

    private final String codes;
    private final List<Piece> pieces = new ArrayList<>();

    private TimeFormat(String codes) {
        this.codes = codes;
        append(codes);
    }

    TimeFormat(String codes, List<Piece> pieces) {
        this.codes = codes;
        this.pieces.addAll(pieces);
    }

    public static TimeFormat forPrinting(String codes) {
        return new TimeFormat(codes);
    }

    /** Leading zeros are optional, and what the format leaves out is that of 1900-01-01 00:00. */
    public static TimeFormat forParsing(String codes) {
        return new TimeFormat(codes.strip()).checkedForParsing();
    }

    TimeFormat checkedForParsing() {
        if (has(TimeCode.ISO_WEEK) && !has(TimeCode.ISO_YEAR) && !has(TimeCode.DAY) && !has(TimeCode.SPACED_DAY)) {
            throw KernelErrors.data("The format '" + codes + "' has the ISO week %V, which needs the ISO year %G");
        }
        return this;
    }

    /** Whether text in this format has an offset or a zone, and so names an instant. */
    public boolean namesInstant() {
        return has(TimeCode.OFFSET) || has(TimeCode.FULL_OFFSET) || has(TimeCode.ZONE);
    }

    /** A TIMESTAMPTZ is written as the clocks of {@code zone} show it. */
    public String print(long ticks, DataType type, TimeZone zone) {
        return new TimePrinter(ticks, type, zone).print(pieces);
    }

    /** Microseconds since 1970, in the zone {@code unstated} if the text names none. Empty if the text does not fit. */
    public OptionalLong tryParse(String text, TimeZone unstated) {
        TimeFields fields = scan(text);
        return fields == null ? OptionalLong.empty() : fields.ticks(DataType.TIMESTAMPTZ, unstated);
    }

    @Nullable
    TimeFields scan(String text) {
        return new TimeScanner(text.strip()).scan(pieces);
    }

    @Override
    public String toString() {
        return codes;
    }

    private boolean has(TimeCode code) {
        return pieces.stream().anyMatch(piece -> piece instanceof Coded coded && coded.code() == code);
    }

    private void append(String format) {
        int i = 0;
        while (i < format.length()) {
            char character = format.charAt(i++);
            if (character != '%') {
                pieces.add(new Literal(character));
                continue;
            }
            Matcher longCode = LONG_CODE.matcher(format).region(i, format.length());
            if (longCode.lookingAt()) {
                appendLongCode(longCode.group());
                i = longCode.end();
                continue;
            }
            boolean isPadded = !format.startsWith("-", i);
            i += isPadded ? 0 : 1;
            if (i == format.length()) {
                throw KernelErrors.data("The format '" + format + "' ends in the middle of a code");
            }
            appendCode(format.charAt(i++), isPadded);
        }
    }

    private void appendLongCode(String code) {
        switch (code) {
            case ".f" -> pieces.add(new Coded(TimeCode.OPTIONAL_FRACTION, true));
            case ":z" -> pieces.add(new Coded(TimeCode.FULL_OFFSET, true));
            case "#z" -> append("%z");
            default -> append(code.replace("3f", "%g").replace("6f", "%f").replace("9f", "%n"));
        }
    }

    private void appendCode(char letter, boolean isPadded) {
        switch (letter) {
            case 'F', 'x' -> append("%Y-%m-%d");
            case 'T', 'X' -> append("%H:%M:%S");
            case 'c' -> append("%F %T");
            case 'D' -> append("%m/%d/%y");
            case 'R' -> append("%H:%M");
            case 'r' -> append("%I:%M:%S %p");
            case '+' -> append("%FT%T%.f%:z");
            case 'P' -> pieces.add(new Word(TimeCode.HALF_OF_DAY, word -> word.toLowerCase(Locale.ROOT)));
            case 'h' -> append("%b");
            case '%' -> pieces.add(new Literal('%'));
            default -> {
                TimeCode code = Stream.of(TimeCode.values())
                        .filter(each -> each.letter == letter && Character.isLetter(letter))
                        .findFirst()
                        .orElseThrow(() -> new SheafException(
                                ErrorKind.UNSUPPORTED, "Unsupported code in a time format: %" + letter));
                pieces.add(new Coded(code, isPadded));
            }
        }
    }
}
