package dev.sheaf.substrait.mapping;

import com.google.protobuf.Any;
import com.google.protobuf.StringValue;
import dev.sheaf.storage.LocalPaths;
import dev.sheaf.storage.Url;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.ReadRel.LocalFiles.FileOrFiles;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;

/** Local paths and globs as {@code file:} URIs, in both directions. A URL stays as it is. */
public final class FileLocations {
    /** The format of files that are read as {@code FROM 'file'} reads them: by their extension and their content. */
    public static final Any FORMAT_BY_NAME = Any.pack(StringValue.of("dev.sheaf:format=by_file_name"));

    private static final String SCHEME = "file";

    private FileLocations() {}

    public static FileOrFiles.Builder write(String location) {
        FileOrFiles.Builder item = FileOrFiles.newBuilder();
        if (Url.isUrl(location)) {
            return item.setUriPathGlob(location);
        }
        String path = LocalPaths.absolute(location).replaceFirst("(?<=.)/+$", "");
        String uri;
        try {
            uri = new URI(SCHEME, "", path, null, null).toASCIIString();
        } catch (URISyntaxException _) {
            throw PlanErrors.unwritable("the path " + path);
        }
        if (LocalPaths.isFolder(path)) {
            return item.setUriFolder(uri);
        }
        return LocalPaths.exists(path) ? item.setUriFile(uri) : item.setUriPathGlob(uri);
    }

    /** Some producers write a bare path, or leave a URI's spaces and wildcards unescaped. */
    public static String read(FileOrFiles item) {
        String uri = switch (item.getPathTypeCase()) {
            case URI_PATH -> item.getUriPath();
            case URI_PATH_GLOB -> item.getUriPathGlob();
            case URI_FILE -> item.getUriFile();
            case URI_FOLDER -> item.getUriFolder();
            case PATHTYPE_NOT_SET -> throw PlanErrors.invalid("an item of local_files has no path");
        };
        if (!uri.startsWith(SCHEME + ":")) {
            return uri;
        }
        String path = uri.replaceFirst("^file:(//(localhost(?=/))?)?", "");
        String escaped = path.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
        return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
    }
}
