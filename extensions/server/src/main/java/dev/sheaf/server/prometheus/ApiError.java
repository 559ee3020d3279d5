package dev.sheaf.server.prometheus;

import dev.sheaf.error.SheafException;
import dev.sheaf.server.http.HttpError;
import java.util.Locale;

/** A failure as the API reports it: with a status, an {@code errorType} and a text. */
final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Type {
        BAD_DATA(400),
        NOT_FOUND(404),
        EXECUTION(422),
        INTERNAL(500),
        TIMEOUT(503),
        CANCELED(503),
        UNAVAILABLE(503);

        private final int status;

        Type(int status) {
            this.status = status;
        }
    }

    private final Type type;
    private final int status;

    ApiError(Type type, String message) {
        this(type, type.status, message);
    }

    private ApiError(Type type, int status, String message) {
        super(message);
        this.type = type;
        this.status = status;
    }

    static ApiError badParameter(String name, String problem) {
        return new ApiError(Type.BAD_DATA, "invalid parameter \"" + name + "\": " + problem);
    }

    static ApiError of(HttpError refusal) {
        return new ApiError(Type.BAD_DATA, refusal.status(), String.valueOf(refusal.getMessage()));
    }

    static ApiError of(SheafException failure) {
        Type type = switch (failure.kind()) {
            case SYNTAX, NAME, INVALID, UNSUPPORTED -> Type.BAD_DATA;
            case DATA, EXTENSION -> Type.EXECUTION;
            case FILE, INTERNAL -> Type.INTERNAL;
            case TIMEOUT -> Type.TIMEOUT;
            case CANCELLED -> Type.CANCELED;
            case RESOURCE, CONFLICT -> Type.UNAVAILABLE;
        };
        return new ApiError(type, String.valueOf(failure.getMessage()));
    }

    int status() {
        return status;
    }

    String errorType() {
        return type.name().toLowerCase(Locale.ROOT);
    }
}
