package dev.sheaf.jdbc;

import dev.sheaf.SqlType;
import dev.sheaf.Value;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds the classes and type codes of {@code java.sql} to what {@link Value#of} converts. */
final class ParameterValues {
    /** The length of a stream that is read to its end. */
    static final long WHOLE = -1;

    private ParameterValues() {}

    /** See {@link LegacyTimes} for the calendar. */
    static Value of(@Nullable Object value, @Nullable Calendar calendar) throws SQLException {
        try {
            return switch (value) {
                case null -> Value.of(null);
                case java.util.Date moment -> LegacyTimes.of(moment, calendar);
                case Calendar moment -> LegacyTimes.of(moment.getTime(), moment);
                case Character character -> Value.of(character.toString());
                case SheafArray array -> array.list();
                case Array array ->
                    list(array.getBaseTypeName(), elementsOf(array.getArray()).toArray());
                case Blob blob -> Value.of(bytes(blob.getBinaryStream(), WHOLE));
                case Clob clob -> Value.of(text(clob.getCharacterStream(), WHOLE));
                case InputStream stream -> Value.of(bytes(stream, WHOLE));
                case Reader reader -> Value.of(text(reader, WHOLE));
                default -> Value.of(plain(value));
            };
        } catch (SheafException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** Arrays and collections as lists. */
    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case byte[] bytes -> bytes;
            case Collection<?> elements ->
                elements.stream().map(ParameterValues::plain).toList();
            default -> value.getClass().isArray() ? plain(elementsOf(value)) : value;
        };
    }

    private static List<@Nullable Object> elementsOf(Object array) {
        return IntStream.range(0, java.lang.reflect.Array.getLength(array))
                .<@Nullable Object>mapToObj(i -> java.lang.reflect.Array.get(array, i))
                .toList();
    }

    /** A list of the elements, cast to the named type. Decimals keep their own digits unless the name gives some. */
    static Value list(String typeName, @Nullable Object[] elements) throws SQLException {
        var values = new ArrayList<Value>();
        for (Object element : elements) {
            values.add(of(element, null));
        }
        return SqlErrors.translating(() -> {
            SqlType type = SqlType.of(typeName);
            boolean keepsDigits = type.name().equals("DECIMAL") && !typeName.contains("(");
            return keepsDigits && values.stream().anyMatch(value -> !value.isNull())
                    ? Value.of(values.stream()
                            .map(value -> value.isNull() ? null : value.as(BigDecimal.class))
                            .toList())
                    : Value.list(type, values);
        });
    }

    /** The value cast to one of {@link Types}. A decimal keeps its own digits unless {@code scale} is given. */
    static Value of(@Nullable Object value, int code, @Nullable Integer scale) throws SQLException {
        Value own = of(value, null);
        boolean isDecimal = code == Types.DECIMAL || code == Types.NUMERIC;
        if (own.isNull() || (code == JdbcType.of(own.type()).code() && !isDecimal)) {
            return own;
        } else if (isDecimal && scale == null) {
            return SqlErrors.translating(() -> Value.of(own.as(BigDecimal.class)));
        }
        String target = switch (code) {
            case Types.OTHER, Types.JAVA_OBJECT, Types.ARRAY, Types.STRUCT -> null;
            case Types.DECIMAL, Types.NUMERIC -> "DECIMAL(38," + scale + ")";
            case Types.BOOLEAN, Types.BIT -> "BOOLEAN";
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.REAL ->
                JDBCType.valueOf(code).name();
            case Types.FLOAT, Types.DOUBLE -> "DOUBLE";
            case Types.DATE, Types.TIME, Types.TIMESTAMP ->
                JDBCType.valueOf(code).name();
            case Types.TIMESTAMP_WITH_TIMEZONE -> "TIMESTAMPTZ";
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> "VARCHAR";
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> "VARCHAR";
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> "BLOB";
            default -> throw SqlErrors.unsupported("parameters of the JDBC type " + code);
        };
        return target == null ? own : SqlErrors.translating(() -> own.cast(SqlType.of(target)));
    }

    static @Nullable String asciiText(@Nullable InputStream stream, long length) throws SQLException {
        return stream == null
                ? null
                : text(new InputStreamReader(stream, StandardCharsets.US_ASCII.newDecoder()), length);
    }

    static byte @Nullable [] bytes(@Nullable InputStream stream, long length) throws SQLException {
        if (stream == null) {
            return null;
        }
        try {
            byte[] bytes = stream.readNBytes(limit(length));
            requireLength(bytes.length, length);
            return bytes;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
        if (reader == null) {
            return null;
        }
        try {
            var text = new StringBuilder();
            int limit = limit(length);
            for (int next; text.length() < limit && (next = reader.read()) >= 0; ) {
                text.append((char) next);
            }
            requireLength(text.length(), length);
            return text.toString();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static int limit(long length) {
        return length < 0 ? Integer.MAX_VALUE : (int) Math.min(length, Integer.MAX_VALUE);
    }

    private static void requireLength(int read, long length) throws SQLException {
        if (read < length) {
            throw SqlErrors.misuse("The parameter's stream has a length of " + read + ", not " + length);
        }
    }

    private static SQLException unreadable(IOException cause) {
        return new SQLException("Cannot read the parameter's stream: " + cause.getMessage(), "58030", cause);
    }
}
