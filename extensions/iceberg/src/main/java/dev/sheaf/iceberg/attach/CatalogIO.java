package dev.sheaf.iceberg.attach;

import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.read.IcebergReader;
import dev.sheaf.iceberg.write.StorageOutput;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Through this the library's JDBC catalog reads and writes metadata files. */
@SuppressWarnings("serial") // The interface is serializable for engines that ship it to other processes.
final class CatalogIO implements FileIO {
    private final IcebergReader reader;
    private final WriteOnceStorage storage;

    CatalogIO(IcebergReader reader, WriteOnceStorage storage) {
        this.reader = reader;
        this.storage = storage;
    }

    /** After any other failure than this one, the library would try again for more than a minute. */
    @Override
    public InputFile newInputFile(String location) {
        try {
            var _ = reader.metadata(location);
        } catch (SheafException e) {
            throw new NotFoundException(e, "%s", e.getMessage());
        }
        return reader.io().newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new StorageOutput(location, this::createForced, reader.io());
    }

    /** The catalog points to the file as soon as it is closed. */
    private OutputStream createForced(String recorded) {
        String location = reader.resolve(recorded);
        return new ByteArrayOutputStream() {
            private boolean isClosed;

            @Override
            public void close() throws IOException {
                if (!isClosed) {
                    isClosed = true;
                    try (OutputStream file = storage.create(location)) {
                        writeTo(file);
                    }
                    storage.force(List.of(location));
                }
            }
        };
    }

    /** Old files are left to the catalog's owner. */
    @Override
    public void deleteFile(String location) {}

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
