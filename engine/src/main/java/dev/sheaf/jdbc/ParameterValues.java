package dev.sheaf.jdbc;

import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.result.JavaValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.plan.Expr;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Adds the classes and type codes of {@code java.sql} to what {@link SqlValues} converts. */
final class ParameterValues {
    /** The length of a stream that is read to its end. */
    static final long WHOLE = -1;

    private ParameterValues() {}

    /** A date or a time is the one that it shows in the zone of {@code calendar}, or else in the JVM's. */
    static Scalar of(@Nullable Object value, @Nullable Calendar calendar) throws SQLException {
        Object plain = switch (value) {
            case null -> null;
            case Date date -> local(date, calendar).toLocalDate();
            case Time time -> local(time, calendar).toLocalTime();
            case java.util.Date moment -> local(moment, calendar);
            case Character character -> character.toString();
            case Array array -> Arrays.asList((Object[]) array.getArray());
            case Blob blob -> bytes(blob.getBinaryStream(), WHOLE);
            case Clob clob -> text(clob.getCharacterStream(), WHOLE);
            default -> value;
        };
        return SqlErrors.translating(() -> SqlValues.of(plain));
    }

    @SuppressWarnings("JavaUtilDate") // JDBC's setters take these classes.
    private static LocalDateTime local(java.util.Date moment, @Nullable Calendar calendar) {
        Timestamp timestamp = moment instanceof Timestamp exact ? exact : new Timestamp(moment.getTime());
        return calendar == null
                ? timestamp.toLocalDateTime()
                : LocalDateTime.ofInstant(
                        timestamp.toInstant(), calendar.getTimeZone().toZoneId());
    }

    /** The value cast to one of {@link Types}. A decimal keeps its own digits unless {@code scale} is given. */
    static Scalar of(@Nullable Object value, int code, @Nullable Integer scale) throws SQLException {
        Scalar own = of(value, null);
        if (own.isNull() || (code == JdbcType.of(own.type()).code() && scale == null)) {
            return own;
        }
        DataType target = switch (code) {
            case Types.OTHER, Types.JAVA_OBJECT, Types.ARRAY, Types.STRUCT -> own.type();
            case Types.DECIMAL, Types.NUMERIC ->
                SqlErrors.translating(() -> scale == null
                        ? SqlValues.of(JavaValues.require(own, BigDecimal.class))
                                .type()
                        : DataType.decimal(DataType.MAX_PRECISION, scale));
            case Types.BOOLEAN, Types.BIT -> DataType.BOOLEAN;
            case Types.TINYINT -> DataType.TINYINT;
            case Types.SMALLINT -> DataType.SMALLINT;
            case Types.INTEGER -> DataType.INTEGER;
            case Types.BIGINT -> DataType.BIGINT;
            case Types.REAL -> DataType.REAL;
            case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
            case Types.DATE -> DataType.DATE;
            case Types.TIME -> DataType.TIME;
            case Types.TIMESTAMP -> DataType.TIMESTAMP;
            case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.TIMESTAMPTZ;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> DataType.VARCHAR;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> DataType.VARCHAR;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.BLOB;
            default -> throw SqlErrors.unsupported("parameters of the JDBC type " + code);
        };
        return SqlErrors.translating(() -> Conversions.evaluate(Conversions.cast(new Expr.Literal(own), target)));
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
