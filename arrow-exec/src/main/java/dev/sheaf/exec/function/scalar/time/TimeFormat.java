package dev.sheaf.exec.function.scalar.time;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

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

    private final String codes;
    private final List<Piece> pieces = new ArrayList<>();

    private TimeFormat(String codes) {
        this.codes = codes;
        append(codes);
    }

    public static TimeFormat forPrinting(String codes) {
        return new TimeFormat(codes);
    }

    /** Leading zeros are optional, and what the format leaves out is that of 1900-01-01 00:00. */
    public static TimeFormat forParsing(String codes) {
        var format = new TimeFormat(codes.strip());
        boolean hasDay = format.has(TimeCode.DAY) || format.has(TimeCode.SPACED_DAY);
        if (format.has(TimeCode.ISO_WEEK) && !format.has(TimeCode.ISO_YEAR) && !hasDay) {
            throw KernelErrors.data("The format '" + codes + "' has the ISO week %V, which needs the ISO year %G");
        }
        return format;
    }

    /** Whether text in this format has an offset or a zone, and so names an instant. */
    public boolean namesInstant() {
        return has(TimeCode.OFFSET) || has(TimeCode.ZONE);
    }

    public String print(long ticks, DataType type) {
        return new TimePrinter(ticks, type).print(pieces);
    }

    /** Microseconds since 1970 in UTC. */
    public long parse(String text) {
        return tryParse(text)
                .orElseThrow(() -> KernelErrors.data("Cannot parse '" + text + "' with the format '" + codes + "'"));
    }

    /** As {@link #parse}, but empty for text that does not fit the format. */
    public OptionalLong tryParse(String text) {
        return new TimeScanner(text.strip()).scan(pieces);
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
            boolean isPadded = !format.startsWith("-", i);
            i += isPadded ? 0 : 1;
            if (i == format.length()) {
                throw KernelErrors.data("The format '" + format + "' ends in the middle of a code");
            }
            appendCode(format.charAt(i++), isPadded);
        }
    }

    private void appendCode(char letter, boolean isPadded) {
        switch (letter) {
            case 'F', 'x' -> append("%Y-%m-%d");
            case 'T', 'X' -> append("%H:%M:%S");
            case 'c' -> append("%F %T");
            case 'h' -> append("%b");
            case '%' -> pieces.add(new Literal('%'));
            default -> {
                TimeCode code = Stream.of(TimeCode.values())
                        .filter(each -> each.letter == letter)
                        .findFirst()
                        .orElseThrow(() -> new SheafException(
                                ErrorKind.UNSUPPORTED, "Unsupported code in a time format: %" + letter));
                pieces.add(new Coded(code, isPadded));
            }
        }
    }
}
