package dev.sheaf.server.flight;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.ErrorFlightMetadata;
import org.apache.arrow.flight.FlightRuntimeException;

/** Turns failures into Flight's statuses. The trailer {@code sqlstate} has the engine's code. */
final class Statuses {
    /** The message travels in a trailer, at up to nine bytes a character, and clients drop trailers past 8 KB. */
    private static final int LONGEST_MESSAGE = 800;

    private Statuses() {}

    static FlightRuntimeException of(Throwable failure) {
        return switch (failure) {
            case FlightRuntimeException known -> known;
            case SheafException e -> {
                var trailers = new ErrorFlightMetadata();
                trailers.insert("sqlstate", e.sqlState());
                yield error(statusOf(e).withMetadata(trailers), String.valueOf(e.getMessage()));
            }
            default -> error(CallStatus.INTERNAL, failure.toString());
        };
    }

    static FlightRuntimeException error(CallStatus status, String message) {
        return status.withDescription(
                        message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "..." : message)
                .toRuntimeException();
    }

    private static CallStatus statusOf(SheafException failure) {
        if (is(failure, SqlState.NOT_PERMITTED) || is(failure, SqlState.READ_ONLY_TRANSACTION)) {
            return CallStatus.UNAUTHORIZED;
        }
        if (is(failure, SqlState.DUPLICATE_TABLE)) {
            return CallStatus.ALREADY_EXISTS;
        }
        if (is(failure, SqlState.UNKNOWN_TABLE)) {
            return CallStatus.NOT_FOUND;
        }
        return switch (failure.kind()) {
            case SYNTAX, NAME, INVALID, DATA, FILE -> CallStatus.INVALID_ARGUMENT;
            case UNSUPPORTED -> CallStatus.UNIMPLEMENTED;
            case RESOURCE -> CallStatus.RESOURCE_EXHAUSTED;
            case CANCELLED -> CallStatus.CANCELLED;
            case TIMEOUT -> CallStatus.TIMED_OUT;
            // Flight has no ABORTED, and clients repeat what is UNAVAILABLE without the rest of its transaction.
            case CONFLICT, EXTENSION -> CallStatus.UNKNOWN;
            case INTERNAL -> CallStatus.INTERNAL;
        };
    }

    static boolean is(SheafException failure, SqlState state) {
        return failure.sqlState().equals(state.code());
    }
}
