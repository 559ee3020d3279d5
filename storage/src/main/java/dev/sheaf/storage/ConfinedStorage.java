package dev.sheaf.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;

/** Storage that refuses a file outside {@code rights}, also one that a link would lead out of them. */
public record ConfinedStorage(WriteOnceStorage files, AllowedPaths rights) implements WriteOnceStorage {
    @Override
    public OutputStream create(String location) throws IOException {
        return files.create(allowed(location));
    }

    /** Only what it has created is forced. */
    @Override
    public void force(Collection<String> locations) throws IOException {
        files.force(locations);
    }

    @Override
    public void delete(String location) throws IOException {
        files.delete(allowed(location));
    }

    private String allowed(String location) throws IOException {
        var _ = rights.require(Path.of(location));
        return location;
    }
}
