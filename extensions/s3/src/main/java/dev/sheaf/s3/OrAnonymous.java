package dev.sheaf.s3;

import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;

/**
 * Lets a machine without credentials read public buckets. Looking for them in vain is slow, so it is not repeated for
 * a while. Once there were some, losing them is a failure.
 */
final class OrAnonymous implements AwsCredentialsProvider {
    private static final Duration PAUSE = Duration.ofMinutes(1);

    private final AwsCredentialsProvider source;
    private volatile boolean hasFound;
    private volatile long nextLook = System.nanoTime();

    OrAnonymous(AwsCredentialsProvider source) {
        this.source = source;
    }

    @Override
    public AwsCredentials resolveCredentials() {
        if (hasFound || System.nanoTime() - nextLook >= 0) {
            try {
                AwsCredentials found = source.resolveCredentials();
                hasFound = true;
                return found;
            } catch (SdkClientException e) {
                if (hasFound || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                nextLook = System.nanoTime() + PAUSE.toNanos();
            }
        }
        return AnonymousCredentialsProvider.create().resolveCredentials();
    }
}
