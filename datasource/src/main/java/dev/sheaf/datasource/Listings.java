package dev.sheaf.datasource;

import dev.sheaf.error.SheafException;
import dev.sheaf.storage.Concurrently;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.storage.Url;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lists the remote locations of one statement in one round trip: when the first is asked for, so are all that are expected.
 * One that fails is an error only if it is asked for later. For one thread.
 */
final class Listings {
    private final Storage storage;
    private final Supplier<Stream<String>> expected;
    private final Set<String> seen = new HashSet<>();
    private final Map<String, Supplier<List<StoredFile>>> ahead = new HashMap<>();

    Listings(Storage storage, Supplier<Stream<String>> expected) {
        this.storage = storage;
        this.expected = expected;
    }

    /** The files of each location in turn. */
    List<StoredFile> list(List<String> locations) {
        if (locations.stream().anyMatch(location -> Url.isUrl(location) && !seen.contains(location))) {
            List<String> fresh = Stream.concat(locations.stream(), expected.get())
                    .filter(location -> Url.isUrl(location) && seen.add(location))
                    .toList();
            Concurrently.map(
                    fresh,
                    Concurrently.REQUESTS,
                    location -> Map.entry(location, attempt(location)),
                    listed -> ahead.put(listed.getKey(), listed.getValue()));
        }
        return locations.stream().flatMap(location -> take(location).stream()).toList();
    }

    private Supplier<List<StoredFile>> attempt(String location) {
        try {
            List<StoredFile> files = storage.list(location);
            return () -> files;
        } catch (SheafException e) {
            return () -> {
                throw e;
            };
        }
    }

    private List<StoredFile> take(String location) {
        Supplier<List<StoredFile>> listed = ahead.remove(location);
        return listed != null ? listed.get() : storage.list(location);
    }
}
