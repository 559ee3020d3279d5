package dev.sheaf.server.http;

/** A request that is refused, with the status and the text of its response. */
public final class HttpError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public HttpError(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
