package dev.sheaf.datasource.csv.value;

/** The two questions on which locales differ, with two answers each. */
public enum Convention {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST;

    public boolean concernsDates() {
        return this == DAY_FIRST || this == MONTH_FIRST;
    }

    public Convention opposite() {
        return switch (this) {
            case DECIMAL_POINT -> DECIMAL_COMMA;
            case DECIMAL_COMMA -> DECIMAL_POINT;
            case DAY_FIRST -> MONTH_FIRST;
            case MONTH_FIRST -> DAY_FIRST;
        };
    }
}
