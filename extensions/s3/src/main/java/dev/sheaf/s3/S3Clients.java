package dev.sheaf.s3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Sets up the SDK. Retries and timeouts are left to storage, which also covers a body that breaks off. */
final class S3Clients {
    private S3Clients() {}

    static S3Client create(S3Options options) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(UrlConnectionHttpClient.create(S3Clients::connect))
                .credentialsProvider(credentials(options))
                .region(options.get("region")
                        .or(SdkSystemSetting.AWS_REGION::getStringValue)
                        .map(Region::of)
                        .orElse(Region.US_EAST_1))
                .forcePathStyle(options.usesPaths())
                .overrideConfiguration(override -> override.retryStrategy(AwsRetryStrategy.doNotRetry()))
                // Few other stores take chunked bodies, or the newer checksums.
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        // The SDK takes only the region from a redirect, never the host.
        options.endpoint().ifPresentOrElse(builder::endpointOverride, () -> builder.crossRegionAccessEnabled(true));
        return builder.build();
    }

    private static HttpURLConnection connect(URI uri) {
        try {
            var connection = (HttpURLConnection) uri.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            if ("uploads".equals(uri.getRawQuery())) {
                // Unless it streams, the JDK silently repeats a POST that gets no answer, which would open a second
                // upload.
                connection.setDoOutput(true);
                connection.setFixedLengthStreamingMode(0);
            }
            return connection;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AwsCredentialsProvider credentials(S3Options options) {
        if (options.usesChain()) {
            DefaultCredentialsProvider.Builder chain = DefaultCredentialsProvider.builder();
            options.get("profile").ifPresent(chain::profileName);
            return options.get("profile").isPresent() ? chain.build() : new OrAnonymous(chain.build());
        }
        return options.get("key_id")
                .<AwsCredentialsProvider>map(key -> StaticCredentialsProvider.create(keys(key, options)))
                .orElseGet(AnonymousCredentialsProvider::create);
    }

    private static AwsCredentials keys(String key, S3Options options) {
        String secret = options.get("secret").orElseThrow();
        return options.get("session_token")
                .<AwsCredentials>map(token -> AwsSessionCredentials.create(key, secret, token))
                .orElseGet(() -> AwsBasicCredentials.create(key, secret));
    }
}
