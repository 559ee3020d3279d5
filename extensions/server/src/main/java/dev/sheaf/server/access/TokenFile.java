package dev.sheaf.server.access;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Keeps a generated token in a file that only its owner can read. */
public final class TokenFile {
    private static final int RANDOM_BYTES = 32;

    private TokenFile() {}

    /** The token in the file, which is made if it is missing. */
    public static String read(Path folder, String name) {
        Path file = folder.resolve(name);
        try {
            if (!Files.exists(file)) {
                create(folder, file);
            }
            if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                    .endsWith("------")) {
                throw new SheafException(
                        ErrorKind.FILE,
                        "Others than its owner have access to " + file + ". Delete it to get a new token");
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw FileErrors.of("Cannot keep a token in " + file, e);
        } catch (UnsupportedOperationException e) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED, "The file system cannot keep " + file + " private. Set SHEAF_TOKEN", e);
        }
    }

    /** The file appears whole, and of two servers that start at once, both use the first one's. */
    private static void create(Path folder, Path file) throws IOException {
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path draft = Files.createTempFile(
                folder,
                ".token",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            var random = new byte[RANDOM_BYTES];
            new SecureRandom().nextBytes(random);
            Files.createLink(file, Files.writeString(draft, HexFormat.of().formatHex(random) + "\n"));
        } catch (FileAlreadyExistsException _) {
            // The other server was first.
        } finally {
            Files.delete(draft);
        }
    }
}
