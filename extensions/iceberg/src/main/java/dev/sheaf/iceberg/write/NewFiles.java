package dev.sheaf.iceberg.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * The files that one statement or one commit adds to a table's folder, also through Iceberg's library. They are drafts,
 * and it holds them until it is closed. Thread-safe.
 */
@SuppressWarnings("serial") // The interface is serializable for engines that ship it to other processes.
public final class NewFiles implements FileIO {
    private final String tableFolder;
    private final FileIO reader;
    private final WriteOnceStorage storage;
    private final Drafts drafts;
    private final List<String> created = new CopyOnWriteArrayList<>();

    public NewFiles(String tableFolder, FileIO reader, Drafts drafts) {
        this.tableFolder = tableFolder;
        this.reader = reader;
        this.storage = drafts.storage();
        this.drafts = drafts;
    }

    public String tableFolder() {
        return tableFolder;
    }

    /** A new location. Neither a name nor a value of the user's is part of it. */
    String dataLocation(String extension) {
        return tableFolder + "/data/" + UUID.randomUUID() + "." + extension;
    }

    public String metadataLocation(String name) {
        return tableFolder + "/metadata/" + name;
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
        return new OutputFile() {
            @Override
            public PositionOutputStream create() {
                try {
                    return new Counted(new BufferedOutputStream(NewFiles.this.create(location)));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public PositionOutputStream createOrOverwrite() {
                return create();
            }

            @Override
            public String location() {
                return location;
            }

            @Override
            public InputFile toInputFile() {
                return newInputFile(location);
            }
        };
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

    private static final class Counted extends PositionOutputStream {
        private final OutputStream out;
        private long position;

        Counted(OutputStream out) {
            this.out = out;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int next) throws IOException {
            out.write(next);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
