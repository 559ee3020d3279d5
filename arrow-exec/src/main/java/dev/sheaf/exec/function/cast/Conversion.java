package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.TypeKind;

/** The families of casts, each with one way to convert. */
enum Conversion {
    /** The same type, or from a bare NULL. */
    IDENTITY,
    FROM_TEXT,
    TO_TEXT,
    FROM_JSON,
    TO_JSON,
    /** As the cast of its label. */
    FROM_ENUM,
    BOOLEAN_TO_NUMBER,
    NUMBER_TO_BOOLEAN,
    EXACT_TO_EXACT,
    EXACT_TO_FLOAT,
    FLOAT_TO_EXACT,
    FLOAT_TO_FLOAT,
    /** Between dates and timestamps. */
    POINT_TO_POINT,
    TIMESTAMP_TO_TIME,
    /** Between lists, structs or maps, element by element. */
    NESTED,
    IMPOSSIBLE;

    static Conversion of(DataType from, DataType to) {
        if (from.uncollated().equals(to.uncollated()) || from.kind() == TypeKind.NULL) {
            return IDENTITY;
        }
        if (to.kind() == TypeKind.VARCHAR) {
            return TO_TEXT;
        }
        if (to.kind() == TypeKind.JSON && from.kind() != TypeKind.VARCHAR) {
            return TO_JSON;
        }
        return switch (from.kind()) {
            case JSON -> FROM_JSON;
            case VARCHAR -> to.kind() == TypeKind.NULL ? IMPOSSIBLE : FROM_TEXT;
            case ENUM -> to.kind() == TypeKind.NULL ? IMPOSSIBLE : FROM_ENUM;
            case BOOLEAN -> to.isNumeric() ? BOOLEAN_TO_NUMBER : IMPOSSIBLE;
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> ofNumber(to, EXACT_TO_EXACT, EXACT_TO_FLOAT);
            case REAL, DOUBLE -> ofNumber(to, FLOAT_TO_EXACT, FLOAT_TO_FLOAT);
            case DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> ofPointInTime(from, to);
            case NULL, TIME, INTERVAL, BLOB, UUID -> IMPOSSIBLE;
            case LIST, STRUCT, MAP ->
                NestedTypes.correspond(from, to) && NestedTypes.allChildren(from, to, Casts::exists)
                        ? NESTED
                        : IMPOSSIBLE;
        };
    }

    boolean keepsOrder() {
        return switch (this) {
            case FROM_TEXT,
                    TO_TEXT,
                    FROM_ENUM,
                    FROM_JSON,
                    TO_JSON,
                    NUMBER_TO_BOOLEAN,
                    TIMESTAMP_TO_TIME,
                    NESTED,
                    IMPOSSIBLE -> false;
            default -> true;
        };
    }

    private static Conversion ofNumber(DataType to, Conversion toExact, Conversion toFloat) {
        return switch (to.kind()) {
            case BOOLEAN -> NUMBER_TO_BOOLEAN;
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> toExact;
            case REAL, DOUBLE -> toFloat;
            default -> IMPOSSIBLE;
        };
    }

    private static Conversion ofPointInTime(DataType from, DataType to) {
        return switch (to.kind()) {
            case DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ -> POINT_TO_POINT;
            case TIME -> from.kind() == TypeKind.DATE ? IMPOSSIBLE : TIMESTAMP_TO_TIME;
            default -> IMPOSSIBLE;
        };
    }
}
