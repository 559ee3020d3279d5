package dev.sheaf.substrait.mapping;

import java.util.Arrays;
import java.util.Optional;

/** The components that the standard function {@code extract} takes, with the Sheaf function that gives each. */
public enum DateComponent {
    YEAR("year"),
    ISO_YEAR("isoyear"),
    QUARTER("quarter"),
    MONTH("month"),
    DAY("day"),
    DAY_OF_YEAR("doy"),
    MONDAY_DAY_OF_WEEK("isodow"),
    ISO_WEEK("week"),
    HOUR("hour"),
    MINUTE("minute"),
    SECOND("second");

    private final String field;

    DateComponent(String field) {
        this.field = field;
    }

    public static Optional<DateComponent> named(String name) {
        return Arrays.stream(values()).filter(each -> each.name().equals(name)).findFirst();
    }

    public static Optional<DateComponent> ofField(String field) {
        return Arrays.stream(values()).filter(each -> each.field.equals(field)).findFirst();
    }

    public String field() {
        return field;
    }

    /** Whether a second argument says if it counts from ZERO or from ONE. Sheaf's function counts from one. */
    public boolean isIndexed() {
        return switch (this) {
            case QUARTER, MONTH, DAY, DAY_OF_YEAR, MONDAY_DAY_OF_WEEK, ISO_WEEK -> true;
            case YEAR, ISO_YEAR, HOUR, MINUTE, SECOND -> false;
        };
    }

    public boolean isOfClock() {
        return this == HOUR || this == MINUTE || this == SECOND;
    }
}
