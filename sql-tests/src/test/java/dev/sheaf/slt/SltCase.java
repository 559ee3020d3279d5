package dev.sheaf.slt;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One record of a sqllogictest file. Blank lines part the records, and {@code #} starts a comment before one.
 *
 * <pre>
 * statement ok             query [rowsort]          query error PATTERN   (or statement error)
 * CREATE TABLE ...         SELECT ...               SELECT ...
 *                          ----
 *                          rows, cells apart by tabs
 * explain [COUNTER ...]
 * SELECT ...; SELECT ...
 * ----
 * their {@link PlanLines plan} as one batch
 * </pre>
 *
 * A pattern is sought, in any case, in the first line of the message. {@code ${TMP}} is an empty folder for the whole
 * file, and {@code ${DIR}} the file's own folder. A line {@code skipif duckdb} marks where that dialect differs.
 *
 * @param argument the rest of the header: an error's pattern, or a plan's counters
 */
record SltCase(int line, Kind kind, String argument, String sql, List<String> expected) {
    private static final Pattern ERROR_HEADER = Pattern.compile("(?:query|statement) error *(.*)");
    private static final Pattern PLAN_HEADER = Pattern.compile("explain *(.*)");

    enum Kind {
        STATEMENT,
        ERROR,
        PLAN,
        ORDERED_QUERY,
        UNORDERED_QUERY
    }

    boolean isQuery() {
        return kind == Kind.ORDERED_QUERY || kind == Kind.UNORDERED_QUERY;
    }

    static List<SltCase> parse(Path file, Path scratch) throws IOException {
        List<String> lines = Files.readString(file)
                .replace("${TMP}", scratch.toString())
                .replace("${DIR}", file.toAbsolutePath().getParent().toString())
                .lines()
                .toList();
        var cases = new ArrayList<SltCase>();
        int next = 0;
        while (next < lines.size()) {
            if (lines.get(next).matches("|#.*|skipif .*")) {
                next++;
            } else {
                List<String> record = lines.stream()
                        .skip(next)
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                cases.add(of(next + 1, record.getFirst(), record.subList(1, record.size())));
                next += record.size();
            }
        }
        return cases;
    }

    private static SltCase of(int line, String header, List<String> body) {
        String sql = String.join(
                "\n", body.stream().takeWhile(text -> !text.equals("----")).toList());
        List<String> expected =
                body.stream().dropWhile(text -> !text.equals("----")).skip(1).toList();
        Matcher error = ERROR_HEADER.matcher(header);
        Matcher plan = PLAN_HEADER.matcher(header);
        if (plan.matches()) {
            return new SltCase(line, Kind.PLAN, plan.group(1), sql, expected);
        } else if (error.matches()) {
            return new SltCase(line, Kind.ERROR, error.group(1), sql, expected);
        } else if (header.equals("statement ok")) {
            return new SltCase(line, Kind.STATEMENT, "", sql, expected);
        } else if (header.startsWith("query")) {
            return new SltCase(
                    line, header.contains("rowsort") ? Kind.UNORDERED_QUERY : Kind.ORDERED_QUERY, "", sql, expected);
        }
        throw new IllegalArgumentException("Line " + line + " starts no known record: " + header);
    }
}
