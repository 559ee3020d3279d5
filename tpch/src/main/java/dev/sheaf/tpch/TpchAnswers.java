package dev.sheaf.tpch;

import dev.sheaf.Row;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares rows, in order, with the answers that come with the data generator. */
public final class TpchAnswers {
    /** The only scale factor that has answers. */
    public static final BigDecimal SCALE_FACTOR = new BigDecimal("0.01");

    // The answers round averages to two places and drop trailing zeros, and a quotient is only promised to six places.
    private static final int FEWEST_PLACES = 2;
    private static final int MOST_PLACES = 6;

    private TpchAnswers() {}

    /** The first difference, if there is one. */
    public static Optional<String> difference(TpchQuery query, List<Row> rows) {
        List<String> answer = query.recordedAnswer();
        for (int i = 0; i < Math.min(rows.size(), answer.size()); i++) {
            if (!matches(rows.get(i), answer.get(i))) {
                return Optional.of("row " + (i + 1) + " is " + rows.get(i) + ", expected " + answer.get(i));
            }
        }
        return rows.size() == answer.size()
                ? Optional.empty()
                : Optional.of(rows.size() + " rows, expected " + answer.size());
    }

    private static boolean matches(Row row, String line) {
        // Only some lines end in the separator.
        String[] cells = line.replaceFirst("\\|$", "").split("\\|", -1);
        if (cells.length != row.size()) {
            return false;
        }
        for (int column = 0; column < cells.length; column++) {
            if (!matches(row.get(column), cells[column])) {
                return false;
            }
        }
        return true;
    }

    private static boolean matches(@Nullable Object value, String cell) {
        if (!(value instanceof Number) || cell.equals("null")) {
            return String.valueOf(value).equals(cell);
        }
        var expected = new BigDecimal(cell);
        int places = Math.clamp(expected.scale(), FEWEST_PLACES, MOST_PLACES);
        BigDecimal actual = new BigDecimal(value.toString()).setScale(places, RoundingMode.HALF_UP);
        return actual.compareTo(expected.setScale(places, RoundingMode.HALF_UP)) == 0;
    }
}
