package dev.sheaf.storage;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** What the local system makes of a location's text. A URL is absolute, and is left as it is. */
public final class LocalPaths {
    private static final String HERE =
            Path.of("").toAbsolutePath().toString().replaceFirst("[/\\\\]$", "") + File.separator;

    private LocalPaths() {}

    public static boolean isAbsolute(String location) {
        return Url.isUrl(location) || new File(location).isAbsolute();
    }

    /** Wildcards and a final slash stay. */
    public static String absolute(String location) {
        return isAbsolute(location) ? location : HERE + location;
    }

    /** Relative to the working directory, if it lies within that. */
    public static String relative(String location) {
        return location.startsWith(HERE) ? location.substring(HERE.length()) : location;
    }

    /** The folders and the file that a location names, from the outermost in. A bucket or a host is none. */
    public static String[] names(String location) {
        return Url.isUrl(location)
                ? Url.shown(location).replaceFirst("^[^/]*//[^/]*/?", "").split("/", -1)
                : location.replace(File.separatorChar, '/').split("/", -1);
    }

    public static boolean isFolder(String location) {
        return Files.isDirectory(parse(location, "Cannot use "));
    }

    public static boolean exists(String location) {
        return Files.exists(parse(location, "Cannot use "));
    }

    static Path parse(String location, String failure) {
        try {
            return Path.of(location);
        } catch (InvalidPathException e) {
            throw new SheafException(ErrorKind.FILE, failure + location + ": " + e.getReason(), e);
        }
    }
}
