package dev.sheaf.exec.type;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;

/** A SQL type. Every type admits NULL. Precision and scale are zero except in decimals. */
public record DataType(TypeKind kind, int precision, int scale) {
    public static final int MAX_PRECISION = 38;
    /** Every decimal of at most this many digits fits 64 bits. */
    public static final int MAX_NARROW_PRECISION = 18;

    public static final DataType NULL = of(TypeKind.NULL);
    public static final DataType BOOLEAN = of(TypeKind.BOOLEAN);
    public static final DataType TINYINT = of(TypeKind.TINYINT);
    public static final DataType SMALLINT = of(TypeKind.SMALLINT);
    public static final DataType INTEGER = of(TypeKind.INTEGER);
    public static final DataType BIGINT = of(TypeKind.BIGINT);
    public static final DataType REAL = of(TypeKind.REAL);
    public static final DataType DOUBLE = of(TypeKind.DOUBLE);
    public static final DataType DATE = of(TypeKind.DATE);
    public static final DataType TIME = of(TypeKind.TIME);
    public static final DataType TIMESTAMP = of(TypeKind.TIMESTAMP);
    public static final DataType TIMESTAMP_NS = of(TypeKind.TIMESTAMP_NS);
    public static final DataType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
    public static final DataType INTERVAL = of(TypeKind.INTERVAL);
    public static final DataType VARCHAR = of(TypeKind.VARCHAR);
    public static final DataType BLOB = of(TypeKind.BLOB);

    private static DataType of(TypeKind kind) {
        return new DataType(kind, 0, 0);
    }

    public static DataType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "DECIMAL(" + precision + "," + scale + ") is not a type: the precision must be 1 to "
                            + MAX_PRECISION + " and the scale 0 to the precision");
        }
        return new DataType(TypeKind.DECIMAL, precision, scale);
    }

    public boolean isInteger() {
        return switch (kind) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> true;
            default -> false;
        };
    }

    public boolean isDecimal() {
        return kind == TypeKind.DECIMAL;
    }

    public boolean isFloating() {
        return kind == TypeKind.REAL || kind == TypeKind.DOUBLE;
    }

    public boolean isNumeric() {
        return isInteger() || isDecimal() || isFloating();
    }

    /** Whether values are byte strings. All others have a fixed width. */
    public boolean isBytes() {
        return kind == TypeKind.VARCHAR || kind == TypeKind.BLOB;
    }

    /** Whether the stored bits, read as a signed integer, already compare as the values do. */
    public boolean comparesAsInteger() {
        return !isBytes() && !isFloating() && kind != TypeKind.INTERVAL;
    }

    @Override
    public String toString() {
        return isDecimal() ? "DECIMAL(" + precision + "," + scale + ")" : kind.name();
    }
}
