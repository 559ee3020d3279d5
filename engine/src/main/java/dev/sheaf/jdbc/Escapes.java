package dev.sheaf.jdbc;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns JDBC's escapes, such as <code>{d '2024-01-02'}</code>, into Sheaf's SQL. Strings, quoted names and comments stay as
 * they are, and so do the braces of structs and maps. Whatever is malformed is left for the parser to report.
 */
final class Escapes {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");
    /** Each level copies its text. The parser takes fewer levels than this. */
    private static final int MAX_DEPTH = 1000;

    /** A struct's field of such a name has a colon after it, and so has a map's key, such as {@code d + 1}. */
    private static final Pattern START = Pattern.compile(
            "\\{\\s*+(?:(?<kind>d|t|ts|escape)\\s*+(?=['?])|(?<word>fn|oj|limit|call)\\s++(?=[\\w\"'(?${])|\\?\\s*+=\\s*+call\\b)",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern CALL = Pattern.compile("(\\w++)\\s*+(?:\\((.*)\\))?\\s*+", Pattern.DOTALL);

    private Escapes() {}

    static String translate(String sql) throws SQLException {
        if (sql.indexOf('{') < 0) {
            return sql;
        }
        var translated = new StringBuilder(sql.length());
        Deque<Integer> open = new ArrayDeque<>();
        int end;
        for (int start = 0; start < sql.length(); start = end) {
            end = tokenEnd(sql, start);
            translated.append(sql, start, end);
            if (sql.charAt(start) == '{') {
                open.push(translated.length() - 1);
            } else if (sql.charAt(start) == '}' && !open.isEmpty()) {
                replace(translated, open.pop());
            }
            if (open.size() > MAX_DEPTH) {
                return sql;
            }
        }
        return translated.toString();
    }

    /** Replaces the braces from {@code start} to the end of {@code sql}, if they are an escape. */
    private static void replace(StringBuilder sql, int start) throws SQLException {
        Matcher escape = START.matcher(sql).region(start, sql.length());
        if (!escape.lookingAt()) {
            return;
        }
        String keyword = escape.group("kind") != null ? escape.group("kind") : escape.group("word");
        String body = sql.substring(escape.end(), sql.length() - 1);
        String replacement = switch (keyword == null ? "call" : keyword.toLowerCase(Locale.ROOT)) {
            case "d" -> "CAST(" + body + " AS DATE)";
            case "t" -> "CAST(" + body + " AS TIME)";
            case "ts" ->
                "CAST(" + body + (body.matches("(?s).*\\.\\d{6}0*+[1-9].*") ? " AS TIMESTAMP_NS)" : " AS TIMESTAMP)");
            case "escape" -> "ESCAPE " + body;
            case "limit" -> "LIMIT " + body;
            case "oj" -> body;
            case "fn" -> function(body);
            default -> throw SqlErrors.unsupported("stored procedures");
        };
        sql.replace(start, sql.length(), " " + replacement + " ");
    }

    private static String function(String body) throws SQLException {
        Matcher call = CALL.matcher(body);
        if (!call.matches()) {
            return body;
        }
        String arguments = call.group(2);
        String translated = EscapedFunctions.translate(
                call.group(1), arguments == null || arguments.isBlank() ? List.of() : split(arguments));
        return translated == null ? body : translated;
    }

    private static List<String> split(String arguments) {
        var parts = new ArrayList<String>();
        int depth = 0;
        int start = 0;
        for (int at = 0; at < arguments.length(); at = tokenEnd(arguments, at)) {
            char next = arguments.charAt(at);
            if ("([{".indexOf(next) >= 0) {
                depth++;
            } else if (")]}".indexOf(next) >= 0) {
                depth--;
            } else if (next == ',' && depth == 0) {
                parts.add(arguments.substring(start, at));
                start = at + 1;
            }
        }
        parts.add(arguments.substring(start));
        return parts;
    }

    /** The end of the string, name, comment or single character at {@code start}. A doubled quote ends one and starts another. */
    private static int tokenEnd(String sql, int start) {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"') {
            return after(sql, String.valueOf(first), start + 1);
        } else if (first == '$') {
            Matcher tag = DOLLAR_TAG.matcher(sql).region(start, sql.length());
            return tag.lookingAt() ? after(sql, tag.group(), tag.end()) : start + 1;
        } else if (sql.regionMatches(true, start, "E'", 0, 2)) {
            return escapedStringEnd(sql, start + 2);
        } else if (sql.startsWith("/*", start)) {
            return commentEnd(sql, start);
        }
        int end = start + 1;
        boolean isComment = sql.startsWith("--", start);
        boolean isName = Character.isJavaIdentifierStart(first);
        while (end < sql.length()
                && (isComment
                        ? "\r\n".indexOf(sql.charAt(end)) < 0
                        : isName && Character.isJavaIdentifierPart(sql.charAt(end)))) {
            end++;
        }
        return end;
    }

    private static int after(String sql, String closing, int from) {
        int found = sql.indexOf(closing, from);
        return found < 0 ? sql.length() : found + closing.length();
    }

    private static int escapedStringEnd(String sql, int from) {
        int at = from;
        while (at < sql.length() && (sql.charAt(at) != '\'' || sql.startsWith("''", at))) {
            at += sql.charAt(at) == '\\' || sql.charAt(at) == '\'' ? 2 : 1;
        }
        return Math.min(at + 1, sql.length());
    }

    /** Block comments nest. */
    private static int commentEnd(String sql, int start) {
        int depth = 0;
        int at = start;
        do {
            int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        } while (depth > 0 && at < sql.length());
        return at;
    }
}
