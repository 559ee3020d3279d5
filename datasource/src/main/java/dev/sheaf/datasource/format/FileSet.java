package dev.sheaf.datasource.format;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import dev.sheaf.storage.Url;
import java.util.List;

/**
 * The files that some locations stood for at one moment.
 *
 * @param locations files, folders and globs, as the user wrote them
 * @param files never none, in the order of their locations
 */
public record FileSet(Storage storage, List<String> locations, List<StoredFile> files) {
    public static FileSet list(Storage storage, List<String> locations) {
        if (locations.isEmpty()) {
            throw new SheafException(ErrorKind.INVALID, "A table of files needs at least one location");
        }
        List<StoredFile> files = locations.stream()
                .flatMap(location -> storage.list(location).stream())
                .toList();
        return new FileSet(storage, List.copyOf(locations), files);
    }

    /** For plans to show: the last part of the first location that has no wildcard, without its extension. */
    public String shortName(FileFormat format) {
        String location = Url.shown(locations.getFirst());
        String fixed = location.replaceFirst("[^/\\\\]*[*?].*", "").replaceFirst("[/\\\\]+$", "");
        String name = fixed.substring(Math.max(fixed.lastIndexOf('/'), fixed.lastIndexOf('\\')) + 1);
        for (String extension : format.extensions()) {
            if (name.endsWith(extension)) {
                return name.substring(0, name.length() - extension.length());
            }
        }
        return name.isEmpty() ? location : name;
    }
}
