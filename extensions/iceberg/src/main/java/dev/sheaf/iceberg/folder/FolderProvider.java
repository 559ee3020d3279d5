package dev.sheaf.iceberg.folder;

import dev.sheaf.catalog.DurableCatalog;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.iceberg.attach.AttachRequest;
import dev.sheaf.iceberg.attach.OtherCatalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.LocalStorage;
import dev.sheaf.storage.WriteOnceFolder;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Opens database folders, and whatever is attached. Until it knows that a folder is one, or is empty, it writes nothing there. */
public final class FolderProvider implements DurableCatalog.Provider {
    /** What systems put into a folder that nobody has used. */
    private static final Set<String> LITTER = Set.of("lost+found", ".DS_Store");

    /** One that is read-only is neither created nor changed. */
    record Purpose(String catalogName, boolean isReadOnly) {}

    @Override
    public DurableCatalog open(String folder, DurableCatalog.Host host) {
        return open(Path.of(folder), host, host::storage);
    }

    @Override
    public DurableCatalog.Attached attach(Statement.Attach statement, DurableCatalog.Host host) {
        var request = AttachRequest.of(statement);
        AllowedPaths rights = host.formats().allowedPaths();
        if (request.kind() != AttachRequest.Kind.FOLDER) {
            return new DurableCatalog.Attached(OtherCatalog.open(request, host), request.isReadOnly(), rights);
        }
        Path folder = Path.of(request.allowedPath(request.location(), rights));
        rights.requireFolder(folder.toString());
        DurableCatalog opened = open(folder, host, host::storage, new Purpose(statement.name(), request.isReadOnly()));
        // A confined session could have made its metadata lead to anything that it may read itself.
        AllowedPaths reach =
                rights.covers(AllowedPaths.ANYWHERE) ? AllowedPaths.of(List.of(folder.toString())) : rights;
        return new DurableCatalog.Attached(opened, request.isReadOnly(), reach);
    }

    /** {@code wrapper} may put itself between the tables and the disk. */
    static DurableCatalog open(Path folder, DurableCatalog.Host host, UnaryOperator<WriteOnceStorage> wrapper) {
        return open(folder, host, wrapper, new Purpose(QualifiedName.CATALOG, false));
    }

    private static DurableCatalog open(
            Path folder, DurableCatalog.Host host, UnaryOperator<WriteOnceStorage> wrapper, Purpose purpose) {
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
        if (purpose.isReadOnly() && !names.contains(CatalogFile.NAME)) {
            throw refusal(folder, "there is none, and READ_ONLY creates none");
        }
        try {
            WriteOnceFolder files = WriteOnceFolder.open(folder);
            if (!Files.isWritable(files.root())) {
                throw refusal(folder, "the folder cannot be written, which even reading needs");
            }
            return DatabaseFolder.open(
                    files.root(),
                    CatalogFile.open(files.root(), isUnused && !purpose.isReadOnly()),
                    wrapper.apply(files),
                    host,
                    purpose);
        } catch (IOException e) {
            throw FileErrors.of("Cannot open the database " + folder, e);
        }
    }

    static SheafException refusal(Path folder, String reason) {
        return new SheafException(ErrorKind.FILE, "Cannot open the database " + folder + ": " + reason);
    }
}
