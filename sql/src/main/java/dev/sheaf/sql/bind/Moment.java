package dev.sheaf.sql.bind;

import java.time.Instant;

/** When a statement's transaction began, which is {@code now()}, and when the statement itself did. */
public record Moment(Instant transaction, Instant statement) {}
