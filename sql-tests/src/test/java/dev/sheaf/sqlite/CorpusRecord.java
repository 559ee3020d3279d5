package dev.sheaf.sqlite;

import java.util.ArrayList;
import java.util.List;

/**
 * One statement or query of a file in SQLite's sqllogictest format.
 *
 * @param header such as {@code statement ok} or {@code query IRT rowsort}, split at spaces
 * @param expected one value on each line, or a line {@code N values hashing to MD5}
 */
record CorpusRecord(int line, List<String> header, String sql, List<String> expected) {
    /** The engine, among those that the corpus names in its conditions, whose dialect Sheaf follows. */
    private static final String DIALECT = "postgresql";

    /** The records that apply to Sheaf, up to the first {@code halt} that does. */
    static List<CorpusRecord> parse(List<String> lines) {
        var records = new ArrayList<CorpusRecord>();
        boolean applies = true;
        for (int next = 0; next < lines.size(); next++) {
            List<String> words = List.of(lines.get(next).strip().split(" +"));
            switch (words.getFirst()) {
                case "skipif" -> applies &= !words.get(1).equals(DIALECT);
                case "onlyif" -> applies &= words.get(1).equals(DIALECT);
                case "halt" -> {
                    if (applies) {
                        return records;
                    }
                    applies = true;
                }
                case "statement", "query" -> {
                    List<String> body = lines.subList(next + 1, lines.size()).stream()
                            .takeWhile(line -> !line.isBlank())
                            .toList();
                    if (applies) {
                        records.add(of(next + 1, words, body));
                    }
                    applies = true;
                    next += body.size();
                }
                default -> {}
            }
        }
        return records;
    }

    private static CorpusRecord of(int line, List<String> header, List<String> body) {
        int rule = body.contains("----") ? body.indexOf("----") : body.size();
        return new CorpusRecord(
                line,
                header,
                String.join("\n", body.subList(0, rule)),
                body.stream().skip(rule + 1L).toList());
    }

    boolean isQuery() {
        return header.getFirst().equals("query");
    }

    boolean expectsError() {
        return header.get(1).equals("error");
    }

    /** For a query, a letter for each column: I, R or T. */
    String types() {
        return header.get(1);
    }
}
