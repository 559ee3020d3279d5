package dev.sheaf.promql;

import dev.sheaf.promql.syntax.PromqlErrors;

/** An expression's value at every step, as one of PromQL's four types. Its plan may be used only once. */
sealed interface BoundValue permits InstantVector, RangeVector, StepScalar, BoundValue.Text {
    record Text(String value) implements BoundValue {}

    /** The value as the type that {@code role} calls for. */
    default <T extends BoundValue> T as(Class<T> type, String role) {
        if (!type.isInstance(this)) {
            throw PromqlErrors.invalid(role + " must be " + describe(type) + ", but is " + describe(getClass()));
        }
        return type.cast(this);
    }

    private static String describe(Class<?> type) {
        if (type == InstantVector.class) {
            return "an instant vector";
        }
        return type == RangeVector.class ? "a range vector" : type == StepScalar.class ? "a scalar" : "a string";
    }
}
