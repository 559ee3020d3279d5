package dev.sheaf;

import dev.sheaf.logical.builder.JoinForm;

/** Which rows a join gives. */
public enum JoinType {
    /** The pairs that match. */
    INNER,
    /** Those, and the other left rows with NULL on the right. */
    LEFT,
    /** Those, and the other right rows with NULL on the left. */
    RIGHT,
    /** Those, and the other rows of both sides. */
    FULL,
    /** The left rows that have a match, once each and without the right columns. */
    SEMI,
    /** The left rows that have none. */
    ANTI;

    JoinForm form() {
        return JoinForm.valueOf(name());
    }
}
