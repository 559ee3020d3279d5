package dev.sheaf.exec.regex;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;

/** Refuses a pattern whose compiled form, which no budget sees, would be large. */
final class PatternLimit {
    private PatternLimit() {}

    static void require(long amount, int limit, String unit) {
        if (amount > limit) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "The regular expression is too large: the limit is " + limit + " " + unit);
        }
    }
}
