package dev.sheaf.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.error.SheafException;
import dev.sheaf.promql.syntax.PromqlLiterals;
import dev.sheaf.server.http.Request;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The parameters of a request, from its form and then its URL. An empty one is absent, and of repeated ones the first counts. */
final class Parameters {
    static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999Z");

    private static final String FORM = "application/x-www-form-urlencoded";
    private static final int MAX_COUNT = 1_000;
    private static final int MAX_SHOWN_LENGTH = 60;
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(2);
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

    /** How Prometheus's Go clients spell an open end. Neither is RFC 3339. */
    private static final Map<String, Instant> OPEN_ENDS =
            Map.of("-292273086-05-16T16:47:06Z", Instant.MIN, "292277025-08-18T07:12:54.999999999Z", Instant.MAX);

    private final Map<String, List<String>> values = new HashMap<>();

    static Parameters of(Request request) throws IOException {
        String form = request.method().equals("POST") ? new String(request.body(), UTF_8) : "";
        String type = Objects.requireNonNullElse(request.header("Content-Type"), "");
        if (!form.isEmpty() && !type.toLowerCase(Locale.ROOT).startsWith(FORM)) {
            throw new ApiError(ApiError.Type.BAD_DATA, "the body must be of the type " + FORM);
        }
        return new Parameters(
                form + "&" + Objects.requireNonNullElse(request.uri().getRawQuery(), ""));
    }

    Parameters(String encoded) {
        String[] pairs = encoded.split("&", MAX_COUNT + 2);
        if (pairs.length > MAX_COUNT + 1) {
            throw new ApiError(ApiError.Type.BAD_DATA, "a request may have " + MAX_COUNT + " parameters");
        }
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2 && !parts[1].isEmpty()) {
                values.computeIfAbsent(decode(parts[0]), _ -> new ArrayList<>()).add(decode(parts[1]));
            }
        }
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException _) {
            throw new ApiError(ApiError.Type.BAD_DATA, quoted(text) + " is not URL-encoded: write % as %25");
        }
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    Optional<String> text(String name) {
        return all(name).stream().findFirst();
    }

    static ApiError missing(String name) {
        return ApiError.badParameter(name, "it is missing");
    }

    /** What {@code parser} makes of the PromQL in {@code query}. Whatever that throws is the client's fault. */
    <T> T parsedQuery(Function<String, T> parser) {
        try {
            return parser.apply(query());
        } catch (SheafException e) {
            throw ApiError.badParameter("query", String.valueOf(e.getMessage()));
        }
    }

    String query() {
        return text("query").orElseThrow(() -> missing("query"));
    }

    /** A time at which to evaluate. */
    Optional<Instant> time(String name) {
        return text(name).map(text -> {
            Instant time = parseTime(name, text);
            if (!time.equals(clamp(time))) {
                throw ApiError.badParameter(name, quoted(text) + " is not in the years 1 to 9999. Its unit is seconds");
            }
            return time;
        });
    }

    /** Where a search begins, which may be as early as it likes. */
    Instant searchStart() {
        return text("start").map(text -> clamp(parseTime("start", text))).orElse(EARLIEST);
    }

    Instant searchEnd() {
        Instant end = text("end").map(text -> clamp(parseTime("end", text))).orElse(LATEST);
        requireOrder(searchStart(), end);
        return end;
    }

    static void requireOrder(Instant start, Instant end) {
        if (end.isBefore(start)) {
            throw ApiError.badParameter("end", "it is before the start");
        }
    }

    private static Instant clamp(Instant time) {
        return time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time;
    }

    private static Instant parseTime(String name, String text) {
        if (NUMBER.matcher(text).matches()) {
            return Instant.ofEpochMilli(Math.round(Double.parseDouble(text) * 1000));
        }
        try {
            return Objects.requireNonNullElseGet(
                    OPEN_ENDS.get(text),
                    () -> OffsetDateTime.parse(text).toInstant().truncatedTo(ChronoUnit.MILLIS));
        } catch (DateTimeParseException _) {
            throw ApiError.badParameter(name, quoted(text) + " is neither seconds since 1970 nor a time of RFC 3339");
        }
    }

    /** A millisecond or more. */
    Optional<Duration> duration(String name) {
        return text(name).map(text -> {
            double seconds = NUMBER.matcher(text).matches()
                    ? Double.parseDouble(text)
                    : PromqlLiterals.duration(text)
                            .orElseThrow(() -> ApiError.badParameter(
                                    name, quoted(text) + " is neither seconds nor a duration such as 1m30s"));
            long millis = Math.round(seconds * 1000);
            if (millis < 1 || millis > PromqlLiterals.MAX_DURATION / 1000) {
                throw ApiError.badParameter(name, quoted(text) + " is not from 1 millisecond to 292 years");
            }
            return Duration.ofMillis(millis);
        });
    }

    Duration timeout() {
        return duration("timeout")
                .filter(wanted -> wanted.compareTo(LONGEST_TIMEOUT) < 0)
                .orElse(LONGEST_TIMEOUT);
    }

    Optional<Long> integer(String name) {
        return text(name).map(text -> {
            try {
                return Long.valueOf(text);
            } catch (NumberFormatException _) {
                throw ApiError.badParameter(name, quoted(text) + " is not a whole number");
            }
        });
    }

    /** The most series or texts to return. Zero asks for all. */
    int limit() {
        long limit = integer("limit").orElse(0L);
        if (limit < 0) {
            throw ApiError.badParameter("limit", "it is negative");
        }
        return limit == 0 ? Integer.MAX_VALUE : (int) Math.min(limit, Integer.MAX_VALUE);
    }

    private static String quoted(String text) {
        return "\"" + (text.length() > MAX_SHOWN_LENGTH ? text.substring(0, MAX_SHOWN_LENGTH) + "..." : text) + "\"";
    }
}
