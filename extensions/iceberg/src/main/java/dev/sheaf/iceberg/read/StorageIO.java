package dev.sheaf.iceberg.read;

import dev.sheaf.datasource.listed.ListedTables;
import dev.sheaf.datasource.listed.LogFormat;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.StoredFile;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Lets Iceberg's library read metadata from Sheaf's storage, and so only what a session may read. */
@SuppressWarnings("serial") // The interface is serializable for engines that ship it to other processes.
final class StorageIO implements FileIO {
    private final ListedTables tables;
    private final UnaryOperator<String> relocation;

    StorageIO(ListedTables tables, UnaryOperator<String> relocation) {
        this.tables = tables;
        this.relocation = relocation;
    }

    /** Where the file is now that metadata knows by {@code recorded}. */
    String resolve(String recorded) {
        return LogFormat.withoutFileScheme(relocation.apply(recorded));
    }

    StoredFile locate(String recorded) {
        return tables.storage().require(resolve(recorded));
    }

    /** Gives the library's failure to make sense of a file that file's name. */
    <T> T parse(String recorded, Callable<T> parser) {
        try {
            return parser.call();
        } catch (Exception e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SheafException known) {
                    throw known;
                }
            }
            throw new SheafException(
                    ErrorKind.FILE,
                    "Cannot read '" + resolve(recorded) + "': it is not valid Iceberg metadata: " + e.getMessage(),
                    e);
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        return new InputFile() {
            @Override
            public long getLength() {
                return locate(location).size();
            }

            @Override
            public SeekableInputStream newStream() {
                return new InMemoryInputFile(location, tables.read(locate(location))).newStream();
            }

            @Override
            public String location() {
                return location;
            }

            @Override
            public boolean exists() {
                return tables.storage().find(resolve(location)).isPresent();
            }
        };
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("A reader cannot write " + location);
    }

    @Override
    public void deleteFile(String location) {
        throw new UnsupportedOperationException("A reader cannot delete " + location);
    }
}
