package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The remote stores of one database, with the secrets that its sessions share. Thread-safe. */
public final class Stores implements AutoCloseable {
    private static final int MOST_CLIENTS = 256;

    private final Map<String, ObjectStore> registered = new ConcurrentHashMap<>();

    /** One that is dropped may still be in use, so it is left to the collector. */
    private final SizedCache<Login, ObjectStore> clients = new SizedCache<>(MOST_CLIENTS, _ -> 1);

    private final AtomicReference<Secrets> secrets = new AtomicReference<>(Secrets.NONE);
    private final Downloads downloads = new Downloads();
    private final Fetches fetches;
    private volatile Requests requests = Requests.DEFAULT;

    private record Login(String scheme, Optional<Secret> secret) {}

    private static final class Installed {
        static final List<ObjectStore.Provider> PROVIDERS =
                ServiceLoader.load(ObjectStore.Provider.class, Stores.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
    }

    /** {@code budget} pays for what is read ahead. */
    public Stores(MemoryBudget budget) {
        fetches = new Fetches(budget);
    }

    public void register(String scheme, ObjectStore store) {
        String name = scheme.toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z][a-z0-9+.-]+") || name.matches("file|https?|s3[an]?")) {
            throw new SheafException(ErrorKind.INVALID, "\"" + scheme + "\" is not a scheme that a store can have");
        }
        if (registered.putIfAbsent(name, store) != null) {
            throw new SheafException(ErrorKind.NAME, "There is already a store for " + name + "://");
        }
    }

    public void configure(Requests changed, TempFolder folder, long folderLimit) {
        requests = changed;
        downloads.configure(folder, folderLimit);
    }

    public AtomicReference<Secrets> secrets() {
        return secrets;
    }

    /** Those of a session with these paths and secrets of its own, as they are at each call. */
    public Supplier<Rights> rights(Supplier<AllowedPaths> paths, Supplier<Secrets> own) {
        return () -> new Rights(paths.get(), own.get(), Objects.requireNonNull(secrets.get()));
    }

    /** Fails unless some store takes this secret. */
    public static void check(Secret secret) {
        provider(secret.type(), "A secret of the type " + secret.type() + " is not supported")
                .check(secret);
        if (!secret.scopes().stream().allMatch(scope -> scope.startsWith(secret.type() + "://"))) {
            throw new SheafException(ErrorKind.INVALID, "The secret's SCOPE must start with " + secret.type() + "://");
        }
    }

    private static ObjectStore.Provider provider(String scheme, String what) {
        return Installed.PROVIDERS.stream()
                .filter(provider -> provider.scheme().equals(scheme))
                .findFirst()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.UNSUPPORTED,
                        what + (scheme.equals("s3") ? ": S3 needs dev.sheaf:sheaf-s3 on the class path" : "")));
    }

    /** The store of a location, as far as {@code rights} let it be used. */
    RemoteStore of(Url url, Rights rights) throws Refusal {
        rights.paths().require(url);
        ObjectStore store = url.isWeb() ? new WebStore(rights.paths()) : registered.get(url.scheme());
        if (store == null) {
            ObjectStore.Provider provider =
                    provider(url.scheme(), "Cannot use '" + url + "', since " + url.scheme() + ":// is not supported");
            store = client(provider, new Login(url.scheme(), Secrets.choose(rights.own(), rights.shared(), url)));
        }
        return new RemoteStore(store, this);
    }

    /** Sessions that start together must get the same one, or their files would not be equal. */
    private synchronized ObjectStore client(ObjectStore.Provider provider, Login login) {
        return clients.get(login, _ -> provider.open(login.secret().orElse(null)));
    }

    Requests requests() {
        return requests;
    }

    Fetches fetches() {
        return fetches;
    }

    Downloads downloads() {
        return downloads;
    }

    @Override
    public void close() {
        secrets.set(Secrets.NONE);
        clients.resize(0);
        downloads.close();
    }
}
