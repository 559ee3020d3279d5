package dev.sheaf.differential;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What an engine made of a query: rows, in a form that does not depend on their types, or else an error. */
record Answer(List<List<Object>> rows, Optional<String> error) {
    private static final int MOST_ROWS_SHOWN = 8;
    private static final double TOLERANCE = 1e-9;

    static Answer of(List<List<Object>> rows, boolean ordered) {
        return new Answer(
                ordered ? rows : rows.stream().sorted(Answer::compareRows).toList(), Optional.empty());
    }

    static Answer failure(Exception cause) {
        return new Answer(List.of(), Optional.of(cause.toString()));
    }

    /** The engines give sums and means different types, and decimals different scales. */
    static Object cell(Object value) {
        return switch (value) {
            case null -> "NULL";
            case Double _, Float _ -> {
                double number = ((Number) value).doubleValue();
                yield Double.isFinite(number) ? (Object) (number + 0.0) : Double.toString(number);
            }
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Number integer -> BigDecimal.valueOf(integer.longValue());
            case String text -> "'" + text + "'";
            case List<?> list -> list.stream().map(Answer::cell).toList().toString();
            case Array list -> elements(list);
            default -> value.toString();
        };
    }

    private static String elements(Array list) {
        try {
            return Stream.of((Object[]) list.getArray())
                    .map(Answer::cell)
                    .toList()
                    .toString();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean failed() {
        return error.isPresent();
    }

    boolean matches(Answer other) {
        return !failed() && !other.failed() && firstDifference(other) == Math.max(rows.size(), other.rows.size());
    }

    /** Shows the rows from where they differ from those of another answer. */
    String describeBeside(Answer other) {
        int first = firstDifference(other);
        return error.orElseGet(() -> rows.size() + " rows, after the first " + first + ": "
                + rows.subList(first, Math.min(rows.size(), first + MOST_ROWS_SHOWN)));
    }

    private int firstDifference(Answer other) {
        int row = 0;
        while (row < Math.min(rows.size(), other.rows.size()) && compareRows(rows.get(row), other.rows.get(row)) == 0) {
            row++;
        }
        return row;
    }

    private static int compareRows(List<Object> left, List<Object> right) {
        int order = Integer.compare(left.size(), right.size());
        for (int i = 0; order == 0 && i < left.size(); i++) {
            order = compareCells(left.get(i), right.get(i));
        }
        return order;
    }

    /** Only a float may differ in its last digits. */
    private static int compareCells(Object left, Object right) {
        if (left instanceof BigDecimal first && right instanceof BigDecimal second) {
            return first.compareTo(second);
        }
        if (left instanceof Number first && right instanceof Number second) {
            double gap = first.doubleValue() - second.doubleValue();
            return Math.abs(gap) <= TOLERANCE * Math.max(1, Math.abs(first.doubleValue())) ? 0 : gap < 0 ? -1 : 1;
        }
        if (left instanceof Number || right instanceof Number) {
            return left instanceof Number ? -1 : 1;
        }
        return left.toString().compareTo(right.toString());
    }
}
