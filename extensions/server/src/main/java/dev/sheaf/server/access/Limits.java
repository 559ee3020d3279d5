package dev.sheaf.server.access;

import java.time.Duration;

/**
 * What the server takes on before it refuses.
 *
 * @param requestBytes of one HTTP body or one Flight message, also once it is decompressed
 * @param sessions of Flight connections and running HTTP requests together
 * @param openResults of one session
 * @param idleTime how long the server waits for a client's next call, for it to read on, or for the rest of its request
 * @param shutdownTime how long running calls may take to finish once the server is closing
 */
public record Limits(int requestBytes, int sessions, int openResults, Duration idleTime, Duration shutdownTime) {
    public static final Limits DEFAULT = new Limits(32 << 20, 1000, 64, Duration.ofMinutes(30), Duration.ofSeconds(10));
}
