package dev.sheaf.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs records through JDBC, and writes their values as SQLite's own runner does. */
record CorpusRunner(Connection connection) {
    /** What went wrong, if anything did. */
    Optional<String> run(CorpusRecord record) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(record.sql());
            if (record.isQuery()) {
                return compare(record, values(record, statement.getResultSet()));
            }
            return record.expectsError() ? Optional.of("No error") : Optional.empty();
        } catch (SQLException e) {
            boolean isOwnFault = e.getCause() instanceof SheafException cause && cause.kind() == ErrorKind.INTERNAL;
            return record.expectsError() && !isOwnFault
                    ? Optional.empty()
                    : e.getMessage().lines().findFirst();
        }
    }

    private static List<String> values(CorpusRecord query, ResultSet result) throws SQLException {
        var rows = new ArrayList<String[]>();
        while (result.next()) {
            var row = new String[result.getMetaData().getColumnCount()];
            for (int column = 0; column < row.length; column++) {
                row[column] = text(result.getObject(column + 1), query.types().charAt(column));
            }
            rows.add(row);
        }
        if (query.header().contains("rowsort")) {
            rows.sort(Arrays::compare);
        }
        Stream<String> values = rows.stream().flatMap(Arrays::stream);
        return (query.header().contains("valuesort") ? values.sorted() : values).toList();
    }

    private static String text(Object value, char type) {
        return switch (value) {
            case null -> "NULL";
            case Boolean truth -> text(truth ? 1 : 0, type);
            case Number number when type == 'I' -> Long.toString(number.longValue());
            case Number number
            when type == 'R' ->
                new BigDecimal(number.doubleValue())
                        .setScale(3, RoundingMode.HALF_EVEN)
                        .toPlainString();
            case String string when string.isEmpty() -> "(empty)";
            default -> value.toString().replaceAll("[^ -~]", "@");
        };
    }

    private static Optional<String> compare(CorpusRecord query, List<String> values) {
        boolean isHashed =
                query.expected().size() == 1 && query.expected().getFirst().contains(" values hashing to ");
        List<String> actual = isHashed ? List.of(values.size() + " values hashing to " + hash(values)) : values;
        return actual.equals(query.expected())
                ? Optional.empty()
                : Optional.of("Expected " + query.expected() + ", but got " + actual);
    }

    private static String hash(List<String> values) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
