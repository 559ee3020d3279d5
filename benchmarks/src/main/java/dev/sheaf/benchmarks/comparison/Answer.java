package dev.sheaf.benchmarks.comparison;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of one query, as an engine's driver gave them. */
record Answer(List<List<@Nullable Object>> rows) {
    /** Sheaf's quotients of decimals have six places or more, where DuckDB's are doubles. */
    private static final double ABSOLUTE_TOLERANCE = 1e-6;

    /** For sums of doubles, which depend on the order of their terms. */
    private static final double RELATIVE_TOLERANCE = 1e-9;

    static Answer of(ResultSet result) throws SQLException {
        int width = result.getMetaData().getColumnCount();
        var rows = new ArrayList<List<@Nullable Object>>();
        while (result.next()) {
            var row = new ArrayList<@Nullable Object>(width);
            for (int column = 1; column <= width; column++) {
                row.add(result.getObject(column));
            }
            rows.add(row);
        }
        return new Answer(rows);
    }

    /** The first difference, if any. The order of rows does not count, since engines break ties as they like. */
    Optional<String> differenceFrom(Answer other) {
        if (rows.size() != other.rows.size()) {
            return Optional.of(rows.size() + " rows against " + other.rows.size());
        }
        List<List<@Nullable Object>> own = sorted();
        List<List<@Nullable Object>> others = other.sorted();
        return IntStream.range(0, own.size())
                .filter(row -> compareRows(own.get(row), others.get(row), true) != 0)
                .mapToObj(row -> own.get(row) + " against " + others.get(row))
                .findFirst();
    }

    private List<List<@Nullable Object>> sorted() {
        return rows.stream()
                .sorted((left, right) -> compareRows(left, right, false))
                .toList();
    }

    private static int compareRows(List<@Nullable Object> left, List<@Nullable Object> right, boolean tolerant) {
        int order = Integer.compare(left.size(), right.size());
        for (int column = 0; order == 0 && column < left.size(); column++) {
            order = compare(left.get(column), right.get(column), tolerant);
        }
        return order;
    }

    private static int compare(@Nullable Object left, @Nullable Object right, boolean tolerant) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (!(left instanceof Number first && right instanceof Number second)) {
            return text(left).compareTo(text(right));
        }
        if (isExact(first) && isExact(second)) {
            return new BigDecimal(first.toString()).compareTo(new BigDecimal(second.toString()));
        }
        double tolerance = Math.max(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * Math.abs(first.doubleValue()));
        boolean isClose =
                Double.isFinite(tolerance) && Math.abs(first.doubleValue() - second.doubleValue()) <= tolerance;
        return tolerant && isClose ? 0 : Double.compare(first.doubleValue(), second.doubleValue());
    }

    private static boolean isExact(Number number) {
        return !(number instanceof Double || number instanceof Float);
    }

    /** The drivers differ in the classes of dates and timestamps. */
    private static String text(Object value) {
        return switch (value) {
            case Timestamp timestamp -> timestamp.toLocalDateTime().toString();
            default -> value.toString();
        };
    }
}
