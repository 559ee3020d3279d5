package dev.sheaf.s3;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.RangeResponse;
import dev.sheaf.storage.Refusal;
import dev.sheaf.storage.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Makes calls under one secret, and tells the failures that may pass from those that will not. The SDK's exceptions go
 * no further, since a server's answer can quote the keys.
 */
final class S3Calls {
    /** The codes that ask for another try although their status does not. Completing an upload can fail with a 200. */
    private static final Set<String> TEMPORARY =
            Set.of("RequestTimeout", "OperationAborted", "IncompleteBody", "InternalError", "SlowDown");

    private static final Set<String> EXPIRED = Set.of("ExpiredToken", "TokenRefreshRequired");

    private final Secret secret;
    private final S3Client client;

    S3Calls(Secret secret) {
        this.secret = secret;
        try {
            this.client = S3Clients.create(new S3Options(secret.options()));
        } catch (SdkException | IllegalArgumentException e) {
            throw new SheafException(
                    ErrorKind.INVALID, "Cannot set up the S3 client: " + secret.redact(String.valueOf(e.getMessage())));
        }
    }

    <T> T call(Function<S3Client, T> request) throws IOException {
        return unless(Set.of(), request).orElseThrow();
    }

    /** Empty if the store answers with one of these statuses. */
    <T> Optional<T> unless(Set<Integer> statuses, Function<S3Client, T> request) throws IOException {
        try {
            return Optional.of(request.apply(client));
        } catch (S3Exception e) {
            if (statuses.contains(e.statusCode())) {
                return Optional.empty();
            }
            throw failure(e);
        } catch (SdkException | UncheckedIOException | IllegalArgumentException e) {
            throw withoutAnswer(e);
        }
    }

    private IOException failure(S3Exception answer) {
        int status = answer.statusCode();
        if (status == HttpURLConnection.HTTP_PRECON_FAILED) {
            return Refusal.changed();
        }
        String code = Objects.requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
        String message = answer.awsErrorDetails().errorMessage();
        String reason = secret.redact(
                ("the store answered " + status + " " + code).strip() + (message == null ? "" : " (" + message + ")"));
        if (RangeResponse.isTemporary(status) || TEMPORARY.contains(code)) {
            return new IOException(reason);
        }
        if (EXPIRED.contains(code)) {
            return new Refusal(reason + ". The credentials have expired: renew them, as with CREATE OR REPLACE SECRET");
        }
        if (status >= HttpURLConnection.HTTP_MULT_CHOICE && status < HttpURLConnection.HTTP_BAD_REQUEST) {
            return new Refusal(
                    reason + ". Credentials do not follow a redirect: check the secret's ENDPOINT and REGION");
        }
        return new Refusal(reason);
    }

    /** The network failed, or the answer was cut short or was no S3 at all, or the request could not be made. */
    private IOException withoutAnswer(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException network) {
                return network;
            }
        }
        String reason = secret.redact(String.valueOf(failure.getMessage()));
        return failure.getCause() == null ? new Refusal(reason) : new IOException(reason);
    }
}
