package dev.sheaf.s3;

import dev.sheaf.storage.ObjectStore;
import dev.sheaf.storage.Secret;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves {@code s3://}. The SDK is not loaded until a location is used. */
public final class S3Provider implements ObjectStore.Provider {
    private static final String SCHEME = "s3";

    @Override
    public String scheme() {
        return SCHEME;
    }

    @Override
    public void check(Secret secret) {
        S3Options.check(secret.options());
    }

    @Override
    public ObjectStore open(@Nullable Secret secret) {
        return new S3Store(new S3Calls(
                secret != null ? secret : new Secret(SCHEME, List.of(), Map.of("provider", S3Options.CHAIN))));
    }
}
