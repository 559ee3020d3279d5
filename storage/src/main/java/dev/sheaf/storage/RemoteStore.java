package dev.sheaf.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A store under one set of credentials, whose requests are retried and can be stopped. */
record RemoteStore(ObjectStore store, Stores database) {
    static {
        // The JDK keeps five idle connections to a host, and a scan that has dozens would shake hands for each burst.
        System.getProperties().putIfAbsent("http.maxConnections", "128");
    }

    Requests requests() {
        return database.requests();
    }

    Optional<StoredFile> find(Url url) throws IOException {
        Optional<ObjectStore.Entry> entry = requests().call(_ -> store.find(url));
        return entry.isEmpty() ? Optional.empty() : Optional.of(version(url, entry.get()));
    }

    /** If the store does not tell its versions apart, only the bytes can. */
    StoredFile version(Url url, ObjectStore.Entry entry) throws IOException {
        var object = new RemoteObject(this, url, entry);
        return (entry.version().isEmpty() || entry.size() < 0
                        ? database.downloads().pin(object)
                        : object)
                .file();
    }

    List<ObjectStore.Entry> objects(Url prefix) throws IOException {
        var objects = new ArrayList<ObjectStore.Entry>();
        forEachPage(prefix, true, page -> objects.addAll(page.objects()));
        // Consoles and Hadoop mark a folder by an empty object.
        objects.removeIf(object -> !object.key().startsWith(prefix.key())
                || object.key().endsWith("/")
                || object.key().endsWith("_$folder$"));
        return objects;
    }

    /** See {@link Storage#names}. */
    List<String> names(Url folder) throws IOException {
        var keys = new ArrayList<String>();
        forEachPage(folder, false, page -> {
            page.objects().forEach(object -> keys.add(object.key()));
            keys.addAll(page.folders());
        });
        return keys.stream()
                .filter(key -> key.startsWith(folder.key()))
                .map(key -> key.substring(folder.key().length()).replaceFirst("/$", ""))
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    /** A page may be short or empty, and still not be the last. */
    private void forEachPage(Url prefix, boolean deep, Consumer<ObjectStore.Page> consumer) throws IOException {
        var seen = new HashSet<String>();
        String next = null;
        do {
            String token = next;
            ObjectStore.Page page = requests().call(_ -> store.list(prefix, deep, token));
            consumer.accept(page);
            next = page.next();
            if (next != null && !seen.add(next)) {
                throw new Refusal("the store's listing does not end");
            }
        } while (next != null);
    }

    boolean delete(Url url) throws IOException {
        return requests().call(_ -> {
            store.delete(url);
            return true;
        });
    }
}
