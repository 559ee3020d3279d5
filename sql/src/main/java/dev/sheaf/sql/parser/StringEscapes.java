package dev.sheaf.sql.parser;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** The backslash escapes of an {@code E'...'} string. */
final class StringEscapes {
    private static final Pattern ESCAPE = Pattern.compile(
            "''|\\\\(?:([0-7]{1,3})|(x\\p{XDigit}{1,2}|u\\p{XDigit}{4}|U\\p{XDigit}{8})|(.))", Pattern.DOTALL);
    private static final int LAST_ASCII = 0x7F;

    private StringEscapes() {}

    static String decode(String body, Token token) {
        return ESCAPE.matcher(body).replaceAll(escape -> Matcher.quoteReplacement(character(escape, token)));
    }

    private static String character(MatchResult escape, Token token) {
        String octal = escape.group(1);
        String hex = escape.group(2);
        if (octal == null && hex == null) {
            return switch (escape.group().substring(1)) {
                case "b" -> "\b";
                case "f" -> "\f";
                case "n" -> "\n";
                case "r" -> "\r";
                case "t" -> "\t";
                case "u", "U" -> throw SyntaxErrors.at(token, "a Unicode escape lacks digits");
                case String itself -> itself;
            };
        }
        long code = octal != null ? Long.parseLong(octal, 8) : Long.parseLong(hex.substring(1), 16);
        // Octal and \x escapes are bytes, and a byte beyond ASCII is not a character of UTF-8.
        boolean isByte = octal != null || hex.charAt(0) == 'x';
        if (code > (isByte ? LAST_ASCII : Character.MAX_CODE_POINT)) {
            throw SyntaxErrors.at(token, "the escape " + escape.group() + " is not a character");
        }
        return Character.toString((int) code);
    }
}
