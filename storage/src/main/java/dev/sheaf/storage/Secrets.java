package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The named secrets of a database or of a session. They are only ever in memory. Immutable. */
public record Secrets(SortedMap<String, Secret> byName) {
    public static final Secrets NONE = new Secrets(Collections.emptySortedMap());

    public boolean has(String name) {
        return byName.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** Without a {@code secret}, it removes the name. */
    public Secrets with(String name, @Nullable Secret secret) {
        var next = new TreeMap<>(byName);
        next.compute(name.toLowerCase(Locale.ROOT), (_, _) -> secret);
        return new Secrets(Collections.unmodifiableSortedMap(next));
    }

    /** A confined session may bring its keys, but not choose where they go. */
    public static void requireNoAddress(Secret secret) {
        if (!Collections.disjoint(secret.options().keySet(), Secret.ADDRESS)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "A session that allowed_paths or lock_configuration confines cannot set ENDPOINT, URL_STYLE or"
                            + " USE_SSL. They come from the database's secret for the same location");
        }
    }

    /** The one with the longest scope, and of those the first by name. */
    private Optional<Secret> best(Url url) {
        return byName.values().stream()
                .filter(secret -> secret.type().equals(url.scheme()) && secret.fit(url) >= 0)
                .max(Comparator.comparingInt(secret -> secret.fit(url)));
    }

    /** A session's own comes first. If it has no endpoint, its keys go where the database's would. */
    static Optional<Secret> choose(Secrets own, Secrets shared, Url url) {
        Optional<Secret> ofDatabase = shared.best(url);
        return own.best(url)
                .map(secret -> secret.options().containsKey("endpoint") || ofDatabase.isEmpty()
                        ? secret
                        : withAddressOf(ofDatabase.get(), secret))
                .or(() -> ofDatabase);
    }

    private static Secret withAddressOf(Secret address, Secret keys) {
        var options = new HashMap<>(address.options());
        options.keySet().removeIf(name -> !Secret.ADDRESS.contains(name) && !name.equals("region"));
        options.putAll(keys.options());
        return new Secret(keys.type(), keys.scopes(), Map.copyOf(options));
    }
}
