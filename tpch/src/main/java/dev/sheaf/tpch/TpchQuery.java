package dev.sheaf.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** One of the 22 queries, with the specification's validation parameters at every scale factor. */
public record TpchQuery(int number, String sql) {
    private static final Pattern NUMBERED_QUERY = Pattern.compile("-- Q(\\d+)\\s+([^;]+);");

    /** In order of their numbers. */
    public static List<TpchQuery> all() {
        return NUMBERED_QUERY
                .matcher(resource("queries.sql"))
                .results()
                .map(match -> new TpchQuery(Integer.parseInt(match.group(1)), match.group(2)))
                .toList();
    }

    /** The rows that the generator's library records for {@link TpchAnswers#SCALE_FACTOR}, one on each line. */
    List<String> recordedAnswer() {
        return resource("/io/trino/tpch/queries/q" + number + ".result")
                .lines()
                .filter(line -> !line.startsWith("--"))
                .toList();
    }

    static String resource(String name) {
        try (InputStream bytes = Objects.requireNonNull(TpchQuery.class.getResourceAsStream(name), name)) {
            return new String(bytes.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
