package dev.sheaf.exec.json;

import java.math.BigInteger;

/** What a JSON value is, by the names that DuckDB gives. A whole number that 64 bits do not hold is a DOUBLE. */
public enum JsonType {
    NULL,
    BOOLEAN,
    /** A whole number without a sign. */
    UBIGINT,
    /** A whole number with a minus. */
    BIGINT,
    /** No single value: whole numbers of both kinds. */
    HUGEINT,
    DOUBLE,
    VARCHAR,
    ARRAY,
    OBJECT,
    /** No single value: a mixture. */
    JSON;

    private static final int MAX_WHOLE_BYTES = 20;

    public static JsonType of(JsonDocument document, int node) {
        return switch (document.text()[document.start(node)]) {
            case '{' -> OBJECT;
            case '[' -> ARRAY;
            case '"' -> VARCHAR;
            case 'n' -> NULL;
            case 't', 'f' -> BOOLEAN;
            default -> ofNumber(document.string(node));
        };
    }

    private static JsonType ofNumber(String number) {
        boolean isNegative = number.charAt(0) == '-';
        if (number.length() > MAX_WHOLE_BYTES
                || !number.chars().skip(isNegative ? 1 : 0).allMatch(Character::isDigit)
                || new BigInteger(number).bitLength() > Long.SIZE - (isNegative ? 1 : 0)) {
            return DOUBLE;
        }
        return isNegative ? BIGINT : UBIGINT;
    }

    public boolean isNumber() {
        return this == UBIGINT || this == BIGINT || this == HUGEINT || this == DOUBLE;
    }

    /** The type that describes values of both. */
    public JsonType with(JsonType other) {
        if (this == other || other == NULL || this == NULL) {
            return this == NULL ? other : this;
        }
        if (!isNumber() || !other.isNumber()) {
            return JSON;
        }
        return this == DOUBLE || other == DOUBLE ? DOUBLE : HUGEINT;
    }
}
