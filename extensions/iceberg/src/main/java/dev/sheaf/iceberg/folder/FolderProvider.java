package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.LocalStorage;
import dev.sheaf.storage.WriteOnceFolder;
import dev.sheaf.storage.WriteOnceObjects;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Opens database folders. Until it knows that a folder is one, or is empty, it writes nothing there. */
public final class FolderProvider implements DurableCatalog.Provider {
    /** What systems put into a folder that nobody has used. */
    private static final Set<String> LITTER = Set.of("lost+found", ".DS_Store");

    @Override
    public DurableCatalog open(String folder, DurableCatalog.Host host) {
        return open(
                Path.of(folder),
                host,
                files -> new WriteOnceObjects(files, host.formats().storage(), host.budget()));
    }

    /** {@code wrapper} may put itself between the tables and the disk. */
    static DurableCatalog open(Path folder, DurableCatalog.Host host, UnaryOperator<WriteOnceStorage> wrapper) {
        if (folder.toString().isEmpty()) {
            throw refusal(folder, "the path is empty");
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw refusal(folder, "it is a file, and a database is a folder");
        }
        List<String> names = new LocalStorage().names(folder.toAbsolutePath().toString());
        boolean isUnused = names.stream().allMatch(name -> LITTER.contains(name) || CatalogFile.isPartOfIt(name));
        if (!isUnused && !names.contains(CatalogFile.NAME)) {
            throw refusal(
                    folder, "it has files, but no " + CatalogFile.NAME + ". A new database needs an empty folder");
        }
        try {
            WriteOnceFolder files = WriteOnceFolder.open(folder);
            if (!Files.isWritable(files.root())) {
                throw refusal(folder, "the folder cannot be written, which even reading needs");
            }
            return DatabaseFolder.open(
                    files.root(), CatalogFile.open(files.root(), isUnused), wrapper.apply(files), host);
        } catch (IOException e) {
            throw FileErrors.of("Cannot open the database " + folder, e);
        }
    }

    static SheafException refusal(Path folder, String reason) {
        return new SheafException(ErrorKind.FILE, "Cannot open the database " + folder + ": " + reason);
    }
}
