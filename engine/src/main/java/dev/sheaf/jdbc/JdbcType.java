package dev.sheaf.jdbc;

import dev.sheaf.SqlType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;

/**
 * A SQL type as JDBC describes it. TIME reads as {@link LocalTime}, because {@code java.sql.Time} drops microseconds.
 *
 * @param code one of {@link Types}
 * @param javaClass what {@code getObject} returns
 * @param precision the digits of a number, or the characters of another value's text
 * @param scale the digits after the point
 */
record JdbcType(int code, Class<?> javaClass, int precision, int scale) {
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    static JdbcType of(SqlType type) {
        return switch (type.name()) {
            case "NULL" -> new JdbcType(Types.NULL, Object.class, 0, 0);
            case "BOOLEAN" -> new JdbcType(Types.BOOLEAN, Boolean.class, 5, 0);
            case "TINYINT" -> new JdbcType(Types.TINYINT, Byte.class, 3, 0);
            case "SMALLINT" -> new JdbcType(Types.SMALLINT, Short.class, 5, 0);
            case "INTEGER" -> new JdbcType(Types.INTEGER, Integer.class, 10, 0);
            case "BIGINT" -> new JdbcType(Types.BIGINT, Long.class, 19, 0);
            case "DECIMAL" -> new JdbcType(Types.DECIMAL, BigDecimal.class, type.precision(), type.scale());
            case "REAL" -> new JdbcType(Types.REAL, Float.class, 9, 0);
            case "DOUBLE" -> new JdbcType(Types.DOUBLE, Double.class, 17, 0);
            case "DATE" -> new JdbcType(Types.DATE, Date.class, 10, 0);
            case "TIME" -> new JdbcType(Types.TIME, LocalTime.class, 15, 6);
            case "TIMESTAMP" -> new JdbcType(Types.TIMESTAMP, Timestamp.class, 26, 6);
            case "TIMESTAMP_NS" -> new JdbcType(Types.TIMESTAMP, Timestamp.class, 29, 9);
            case "TIMESTAMPTZ" -> new JdbcType(Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 29, 6);
            case "INTERVAL" -> new JdbcType(Types.OTHER, String.class, UNBOUNDED, 6);
            case "ENUM", "VARCHAR" -> new JdbcType(Types.VARCHAR, String.class, UNBOUNDED, 0);
            case "JSON" -> new JdbcType(Types.OTHER, String.class, UNBOUNDED, 0);
            case "BLOB" -> new JdbcType(Types.VARBINARY, byte[].class, UNBOUNDED, 0);
            case "UUID" -> new JdbcType(Types.OTHER, UUID.class, 36, 0);
            case "LIST" -> new JdbcType(Types.ARRAY, Array.class, UNBOUNDED, 0);
            case "STRUCT", "MAP" -> new JdbcType(Types.JAVA_OBJECT, Map.class, UNBOUNDED, 0);
            default -> throw new IllegalArgumentException("JDBC has no counterpart of " + type);
        };
    }

    boolean isCaseSensitive() {
        return code == Types.VARCHAR || code == Types.VARBINARY || isNested();
    }

    boolean isNested() {
        return code == Types.ARRAY || code == Types.JAVA_OBJECT;
    }
}
