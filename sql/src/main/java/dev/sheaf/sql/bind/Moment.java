package dev.sheaf.sql.bind;

import dev.sheaf.exec.time.TimeZone;
import java.time.Instant;

/** When a statement's transaction began, which is {@code now()}, when the statement itself did, and in which zone. */
public record Moment(Instant transaction, Instant statement, TimeZone zone) {}
