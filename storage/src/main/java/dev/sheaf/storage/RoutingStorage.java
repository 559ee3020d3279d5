package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;

/** All storage: a URL goes to the store of its scheme, and any other location to the local file system. */
public final class RoutingStorage implements Storage {
    private final Stores stores;
    private final Supplier<Rights> rights;
    private final LocalStorage local;

    private interface Use<T> {
        T apply(RemoteStore store, Url url, AllowedPaths allowed) throws IOException;
    }

    /** {@code rights} are asked for at each use. */
    public RoutingStorage(Stores stores, Supplier<Rights> rights) {
        this.stores = stores;
        this.rights = rights;
        this.local = new LocalStorage(() -> rights.get().paths());
    }

    @Override
    public List<StoredFile> list(String location) {
        if (!Url.isUrl(location)) {
            return local.list(location);
        }
        return reading(location, (store, url, allowed) -> {
            List<StoredFile> files = ObjectSearch.find(store, url, allowed);
            if (files.isEmpty()) {
                throw new Refusal(
                        !url.isWeb()
                                ? "no files were found there"
                                : "no such file (404)"
                                        + (url.key().contains("*") ? ", and a web server takes no globs" : ""));
            }
            return files;
        });
    }

    /** As {@link #list}, but finding no file is no error. */
    public List<StoredFile> listIfAny(String location) {
        return Url.isUrl(location) ? reading(location, ObjectSearch::find) : local.listIfAny(location);
    }

    @Override
    public Optional<StoredFile> find(String path) {
        return Url.isUrl(path) ? reading(path, (store, url, _) -> store.find(url)) : local.find(path);
    }

    @Override
    public List<String> names(String folder) {
        return Url.isUrl(folder)
                ? reading(folder, (store, url, _) -> store.names(url.asFolder()))
                : local.names(folder);
    }

    /** Whether files can be added below it. In a store, that is whatever is neither an object nor a glob. */
    public boolean isFolder(String location) {
        if (!Url.isUrl(location)) {
            return DurableFolder.exists(location, rights.get().paths());
        }
        return reading(
                location,
                (store, url, _) -> !url.isWeb()
                        && !FileSearch.hasWildcard(url.key())
                        && (url.equals(url.asFolder())
                                || (store.find(url).isEmpty()
                                        && !store.names(url.asFolder()).isEmpty())));
    }

    /** Whether it is a folder, with no file in or below it that a table would read. */
    public boolean isEmptyFolder(String location) {
        return Url.isUrl(location)
                ? location.endsWith("/")
                        && isFolder(location)
                        && listIfAny(location).isEmpty()
                : DurableFolder.isEmpty(location, rights.get().paths());
    }

    @Override
    public FileInput open(StoredFile file) {
        RemoteObject remote = file.remote();
        return remote == null ? local.open(file) : remote.open(file);
    }

    @Override
    public FileInput openWrittenOnce(StoredFile file) {
        return file.isRemote() ? open(file) : local.openWrittenOnce(file);
    }

    /** Fails where a log governs. {@code memory}'s owner pays for what waits to be uploaded. */
    public FileOutput newFile(String location, MemoryReservation memory) {
        if (!Url.isUrl(location)) {
            return new PendingFile(local.target(location));
        }
        return writing(location, (store, url, allowed) -> {
            var object = new PendingObject(store, url, memory);
            ObjectLogs.requireNoneAbove(store, url.withKey(url.key().replaceFirst("[^/]*$", "")), false, allowed);
            return object;
        });
    }

    /** See {@link #newFile}. */
    public FolderOutput newFolder(String location, WriteMode mode, MemoryReservation memory) {
        if (!Url.isUrl(location)) {
            return new PendingFolder(local.target(location), mode);
        }
        return writing(location, (store, url, allowed) -> {
            ObjectLogs.requireNoneAbove(store, url.asFolder(), true, allowed);
            return new PendingObjects(store, url, mode, memory);
        });
    }

    RemoteStore storeOf(Url url) throws Refusal {
        return stores.of(url, rights.get());
    }

    private <T> T reading(String location, Use<T> use) {
        return remotely("Cannot read '" + Url.shown(location) + "'", location, use);
    }

    private <T> T writing(String location, Use<T> use) {
        return remotely("Cannot write " + Url.shown(location), location, use);
    }

    private <T> T remotely(String what, String location, Use<T> use) {
        try {
            Url url = Url.parse(location);
            Rights now = rights.get();
            return use.apply(stores.of(url, now), url, now.paths());
        } catch (IOException e) {
            throw FileErrors.of(what, e);
        } catch (PatternSyntaxException e) {
            throw new SheafException(ErrorKind.FILE, what + ": it is not a valid glob: " + e.getDescription(), e);
        }
    }
}
