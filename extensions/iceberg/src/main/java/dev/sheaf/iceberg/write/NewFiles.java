package dev.sheaf.iceberg.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * The files that one statement or one commit adds to a table's folder, also through Iceberg's library. They are drafts,
 * and it holds them until it is closed. Thread-safe.
 */
@SuppressWarnings("serial") // The interface is serializable for engines that ship it to other processes.
public final class NewFiles implements FileIO {
    private static final int LONGEST_LABEL = 40;

    private final String tableFolder;
    private final String mark;
    private final FileIO reader;
    private final WriteOnceStorage storage;
    private final Drafts drafts;
    private final List<String> created = new CopyOnWriteArrayList<>();

    /** {@code mark} stands in each name before the extension, and tells who wrote the file. */
    public NewFiles(String tableFolder, String mark, FileIO reader, Drafts drafts) {
        this.mark = mark;
        this.tableFolder = tableFolder;
        this.reader = reader;
        this.storage = drafts.storage();
        this.drafts = drafts;
    }

    /** For a new table's folder. What is safe of its name on any system is there only for people to read. */
    public static String folderName(String table) {
        String label =
                table.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceFirst("^_", "");
        return (label.isEmpty() ? "table" : label.substring(0, Math.min(label.length(), LONGEST_LABEL))) + "-"
                + UUID.randomUUID();
    }

    public String tableFolder() {
        return tableFolder;
    }

    /** A new location. Neither a name nor a value of the user's is part of it. */
    String dataLocation(String extension) {
        return tableFolder + "/data/" + UUID.randomUUID() + "." + mark + "." + extension;
    }

    public String metadataLocation(String name) {
        return tableFolder + "/metadata/" + name.replaceFirst("\\.", "." + mark + ".");
    }

    public List<String> created() {
        return List.copyOf(created);
    }

    OutputStream create(String location) throws IOException {
        OutputStream stream = storage.create(location);
        drafts.add(location);
        created.add(location);
        return stream;
    }

    /** The error for a failure to write {@code what}. */
    public static SheafException failure(String what, IOException cause) {
        String reason = FileErrors.reason(cause);
        String message = "Cannot write " + what + ": " + reason;
        // The JDK gives no error number.
        return reason.contains("No space left") || reason.contains("not enough space") || reason.contains("quota")
                ? new SheafException(SqlState.DISK_FULL, message, cause)
                : new SheafException(ErrorKind.FILE, message, cause);
    }

    @Override
    public InputFile newInputFile(String location) {
        return reader.newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new StorageOutput(location, this::create, reader);
    }

    /** Only ever one of its own. */
    @Override
    public void deleteFile(String location) {
        if (created.remove(location)) {
            drafts.release(List.of(location));
        }
    }

    @Override
    public void close() {
        drafts.release(created);
        created.clear();
    }
}
