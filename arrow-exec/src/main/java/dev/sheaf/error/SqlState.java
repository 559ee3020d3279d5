package dev.sheaf.error;

/** The failures that have a more precise SQLSTATE than their {@link ErrorKind}. The codes are PostgreSQL's. */
public enum SqlState {
    MORE_THAN_ONE_ROW("21000", ErrorKind.DATA),
    OUT_OF_RANGE("22003", ErrorKind.DATA),
    INVALID_DATETIME_TEXT("22007", ErrorKind.DATA),
    SEQUENCE_EXHAUSTED("2200H", ErrorKind.DATA),
    DIVISION_BY_ZERO("22012", ErrorKind.DATA),
    INVALID_TEXT("22P02", ErrorKind.DATA),
    NOT_NULL_VIOLATION("23502", ErrorKind.DATA),
    UNIQUE_VIOLATION("23505", ErrorKind.DATA),
    CHECK_VIOLATION("23514", ErrorKind.DATA),
    TRANSACTION_IS_OPEN("25001", ErrorKind.INVALID),
    READ_ONLY_TRANSACTION("25006", ErrorKind.INVALID),
    DEPENDENT_OBJECTS("2BP01", ErrorKind.INVALID),
    UNKNOWN_CATALOG("3D000", ErrorKind.NAME),
    UNKNOWN_SCHEMA("3F000", ErrorKind.NAME),
    NOT_PERMITTED("42501", ErrorKind.INVALID),
    AMBIGUOUS_COLUMN("42702", ErrorKind.NAME),
    UNKNOWN_COLUMN("42703", ErrorKind.NAME),
    UNKNOWN_OBJECT("42704", ErrorKind.NAME),
    DUPLICATE_OBJECT("42710", ErrorKind.NAME),
    UNKNOWN_FUNCTION("42883", ErrorKind.NAME),
    NO_SUCH_OVERLOAD("42883", ErrorKind.INVALID),
    GENERATED_ALWAYS("428C9", ErrorKind.INVALID),
    UNKNOWN_TABLE("42P01", ErrorKind.NAME),
    DUPLICATE_SCHEMA("42P06", ErrorKind.NAME),
    DUPLICATE_TABLE("42P07", ErrorKind.NAME),
    NO_MATCHING_KEY("42P10", ErrorKind.INVALID),
    DISK_FULL("53100", ErrorKind.RESOURCE),
    OUT_OF_MEMORY("53200", ErrorKind.RESOURCE),
    NOT_YET_DRAWN("55000", ErrorKind.INVALID);

    private final String code;
    private final ErrorKind kind;

    SqlState(String code, ErrorKind kind) {
        this.code = code;
        this.kind = kind;
    }

    public String code() {
        return code;
    }

    public ErrorKind kind() {
        return kind;
    }

    /** The code of a failure of which only the kind is known. */
    static String codeOf(ErrorKind kind) {
        return switch (kind) {
            case SYNTAX -> "42601";
            case NAME, INVALID -> "42000";
            case UNSUPPORTED -> "0A000";
            case DATA -> "22000";
            case FILE -> "58030";
            case RESOURCE -> "53000";
            case CANCELLED, TIMEOUT -> "57014";
            case INTERNAL -> "XX000";
            case EXTENSION -> "38000";
            case CONFLICT -> "40001";
        };
    }
}
