package dev.sheaf.promql.syntax;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** The values of numbers, durations and strings. */
public final class PromqlLiterals {
    /** About 292 years, as in Prometheus. A hundred nested shifts of this size still fit 64 bits of microseconds. */
    public static final long MAX_DURATION = Long.MAX_VALUE / 1000;
    /** The furthest that a time may be from 1970, in microseconds: about 36,000 years. */
    public static final long MAX_TIME = 1L << 60;

    /** Each unit at most once, the largest first. */
    private static final Pattern DURATION =
            Pattern.compile("(?:(\\d+)y)?(?:(\\d+)w)?(?:(\\d+)d)?(?:(\\d+)h)?(?:(\\d+)m)?(?:(\\d+)s)?(?:(\\d+)ms)?");

    private static final double[] UNIT_MILLIS = {365 * 864e5, 7 * 864e5, 864e5, 36e5, 6e4, 1e3, 1};
    private static final Pattern OCTAL = Pattern.compile("0[0-7]{1,20}");
    private static final String ESCAPED = "abfnrtv\\'\"";
    private static final String UNESCAPED = "\007\b\f\n\r\t\013\\'\"";

    private PromqlLiterals() {}

    /** The seconds in text such as {@code 1h30m}, if it is a duration. */
    public static OptionalDouble duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            return OptionalDouble.empty();
        }
        double millis = 0;
        for (int unit = 0; unit < UNIT_MILLIS.length; unit++) {
            String count = parts.group(unit + 1);
            millis += count == null ? 0 : Double.parseDouble(count) * UNIT_MILLIS[unit];
        }
        return OptionalDouble.of(millis / 1000);
    }

    /** A duration counts in seconds. */
    static double number(Token token) {
        String text = token.getText().replace("_", "").toLowerCase(Locale.ROOT);
        if (token.getType() == PromqlLexer.NOT_FINITE) {
            return text.equals("nan") ? Double.NaN : Double.POSITIVE_INFINITY;
        }
        double value;
        if (token.getType() == PromqlLexer.DURATION) {
            value = duration(token.getText())
                    .orElseThrow(() -> PromqlErrors.syntax(
                            token, "the units of the duration " + text + " must go from the largest to the smallest"));
        } else if (OCTAL.matcher(text).matches()) {
            value = (double) Long.parseLong(text, 8);
        } else {
            value = Double.parseDouble(text.startsWith("0x") ? text + "p0" : text);
        }
        if (Double.isInfinite(value)) {
            throw PromqlErrors.syntax(token, "the number is too large");
        }
        return value;
    }

    /** Seconds as microseconds, rounded to Prometheus's unit, the millisecond. {@code role} names them in the error. */
    public static long micros(double seconds, long limit, String role) {
        if (Double.isNaN(seconds) || Math.abs(seconds) * 1e6 > (double) limit) {
            throw PromqlErrors.invalid(role + " is out of range: " + seconds + " seconds");
        }
        return Math.round(seconds * 1000) * 1000;
    }

    /** Backticks quote plainly. Other quotes allow Go's escapes, of which the octal ones and {@code \x} give bytes. */
    static String string(Token token) {
        String quoted = token.getText();
        String body = quoted.substring(1, quoted.length() - 1);
        if (quoted.startsWith("`")) {
            return body;
        }
        var bytes = new ByteArrayOutputStream();
        int copied = 0;
        for (int at = body.indexOf('\\'); at >= 0; at = body.indexOf('\\', copied)) {
            bytes.writeBytes(body.substring(copied, at).getBytes(StandardCharsets.UTF_8));
            try {
                copied = unescape(body, at + 1, bytes);
            } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
                throw PromqlErrors.syntax(token, "bad escape sequence \\" + body.charAt(at + 1) + " in a string");
            }
        }
        bytes.writeBytes(body.substring(copied).getBytes(StandardCharsets.UTF_8));
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes.toByteArray()))
                    .toString();
        } catch (CharacterCodingException _) {
            throw PromqlErrors.syntax(token, "the string is not valid UTF-8");
        }
    }

    /** Writes the escape that follows a backslash from {@code at}, and returns where it ends. */
    private static int unescape(String body, int at, ByteArrayOutputStream bytes) {
        char kind = body.charAt(at);
        if (ESCAPED.indexOf(kind) >= 0) {
            bytes.write(UNESCAPED.charAt(ESCAPED.indexOf(kind)));
            return at + 1;
        }
        if (kind == 'u' || kind == 'U') {
            int end = at + 1 + (kind == 'u' ? 4 : 8);
            int codePoint = HexFormat.fromHexDigits(body, at + 1, end);
            if (Character.getType(codePoint) == Character.SURROGATE) {
                throw new IllegalArgumentException("half a character");
            }
            bytes.writeBytes(Character.toString(codePoint).getBytes(StandardCharsets.UTF_8));
            return end;
        }
        if (kind != 'x' && (kind < '0' || kind > '3')) {
            throw new IllegalArgumentException("no such escape");
        }
        bytes.write(
                kind == 'x' ? HexFormat.fromHexDigits(body, at + 1, at + 3) : Integer.parseInt(body, at, at + 3, 8));
        return at + 3;
    }
}
