package dev.sheaf.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Takes the files of tables that lie wherever their catalog says, each in a folder directly below its table's. */
public final class WarehouseStorage implements WriteOnceStorage {
    @Override
    public OutputStream create(String location) throws IOException {
        InTable file = InTable.of(location);
        return file.table.create(file.path);
    }

    @Override
    public void force(Collection<String> locations) throws IOException {
        for (String location : locations) {
            InTable file = InTable.of(location);
            file.table.force(List.of(file.path));
        }
    }

    /** The table's folder stays, even if it is then empty. */
    @Override
    public void delete(String location) throws IOException {
        InTable file = InTable.of(location);
        file.table.delete(file.path);
    }

    private record InTable(WriteOnceFolder table, String path) {
        static InTable of(String location) throws IOException {
            Path file = Path.of(location);
            Path table = file.getParent() == null ? null : file.getParent().getParent();
            if (!file.isAbsolute() || table == null) {
                throw new FileSystemException(location, null, "only a table at an absolute local path can be written");
            }
            WriteOnceFolder folder = WriteOnceFolder.open(table);
            return new InTable(
                    folder, folder.root().resolve(table.relativize(file)).toString());
        }
    }
}
