package dev.sheaf.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;

/**
 * Takes files that are written once, under a name that nobody knows until a later commit lists it. So a file need not
 * appear whole, but must be {@linkplain #force forced} before that commit. Thread-safe.
 */
public interface WriteOnceStorage {
    /** Starts a file, and makes the folders above it. Fails if it exists. */
    OutputStream create(String location) throws IOException;

    /** Makes closed files, and their names, survive a power cut. */
    void force(Collection<String> locations) throws IOException;

    /** Removes a file if it exists, and the folders that are then empty. */
    void delete(String location) throws IOException;
}
