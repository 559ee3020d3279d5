package dev.sheaf.server.http;

import java.io.IOException;

/** Answers the authenticated requests for a path. Many threads call it at once. */
@FunctionalInterface
public interface Route {
    /** It either responds or throws. An {@link HttpError} or a {@code SheafException} becomes a response in plain text. */
    void handle(Request request) throws IOException;
}
