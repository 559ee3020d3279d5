package dev.sheaf.cli;

import dev.sheaf.DataFrame;
import dev.sheaf.Session;
import dev.sheaf.database.ApiBridge;
import dev.sheaf.database.ClientContext;
import dev.sheaf.database.settings.Setting;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.AllowedPaths;
import dev.sheaf.storage.FileErrors;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.FileStream;
import dev.sheaf.storage.LocalStorage;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a session read {@code /dev/stdin}, and the {@code /dev/fd/N} of a shell's process substitution. Readers go over a
 * file more than once and in any order, so a pipe is copied to a temporary file when a statement first names it. The
 * file's extension follows from its first bytes.
 */
final class Pipes implements AutoCloseable {
    private static final Pattern PIPE = Pattern.compile("/dev/stdin|/dev/fd/\\d+|/proc/self/fd/\\d+");
    private static final Pattern STANDARD_INPUT = Pattern.compile("/dev/stdin|.*/0");
    private static final int BUFFER_BYTES = 1 << 16;

    /** How the formats start, with a byte as a character. Anything else is CSV. */
    private static final Map<String, String> STARTS = Map.of(
            ".parquet", "PAR1\\x15",
            ".arrow", "ARROW1|\\xFF{4}",
            ".xlsx", "PK\\x03\\x04",
            ".json", "(\\xEF\\xBB\\xBF)?\\s*(\\{\\s*[\"}]|\\[\\s*[\\[{\"\\]\\d-])");

    private final ClientContext session;
    private final @Nullable InputStream standardInput;
    private final Map<String, Path> copies = new HashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final List<Path> temporary = new ArrayList<>();

    /** {@code standardInput} is null if statements come from it. */
    Pipes(Session session, @Nullable InputStream standardInput) {
        this.session = ApiBridge.<Session, DataFrame>get().context(session);
        this.standardInput = standardInput;
        this.session.readInPlaceOf(this::fileFor);
    }

    private synchronized String fileFor(String location) {
        if (!PIPE.matcher(location).matches()) {
            return location;
        }
        String pipe = STANDARD_INPUT.matcher(location).matches() ? "/dev/stdin" : location;
        if (!copies.containsKey(pipe)) {
            copies.put(pipe, copy(pipe));
        }
        return String.valueOf(copies.get(pipe));
    }

    private Path copy(String pipe) {
        boolean isStandardInput = STANDARD_INPUT.matcher(pipe).matches();
        if (!session.setting(Setting.ALLOWED_PATHS).covers(AllowedPaths.ANYWHERE)) {
            throw unreadable(pipe, "it is outside allowed_paths");
        }
        if (isStandardInput && standardInput == null) {
            throw unreadable(pipe, "the statements come from it. Give them with -c or -f");
        }
        // What is left of it would pass for the whole.
        if (!begun.add(pipe)) {
            throw unreadable(pipe, "an earlier statement failed while it was reading it");
        }
        try (InputStream bytes = isStandardInput ? Objects.requireNonNull(standardInput) : new FileInputStream(pipe)) {
            Path folder = temporary(Files.createTempDirectory(
                    Files.createDirectories(
                            Path.of(session.setting(Setting.TEMP_DIRECTORY).toString())),
                    "sheaf-pipe-"));
            Path file = temporary(folder.resolve(Path.of(pipe).getFileName()));
            transfer(pipe, bytes, file);
            return Files.move(file, temporary(Path.of(file + extensionOf(file))));
        } catch (IOException e) {
            throw FileErrors.of("Cannot read '" + pipe + "'", e);
        }
    }

    private void transfer(String pipe, InputStream bytes, Path file) throws IOException {
        long room = session.setting(Setting.MAX_TEMP_DIRECTORY_SIZE);
        var buffer = new byte[BUFFER_BYTES];
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int count = bytes.read(buffer); count >= 0; count = bytes.read(buffer)) {
                room -= count;
                if (room < 0) {
                    throw unreadable(pipe, "it holds more than max_temp_directory_size");
                }
                out.write(buffer, 0, count);
            }
        }
    }

    private static String extensionOf(Path file) throws IOException {
        var storage = new LocalStorage();
        try (FileInput input = storage.openWrittenOnce(storage.require(file.toString()))) {
            Compression compression = Compression.of(input);
            try (InputStream bytes = compression.decompress(new FileStream(input))) {
                String start = new String(bytes.readNBytes(BUFFER_BYTES), StandardCharsets.ISO_8859_1);
                return STARTS.entrySet().stream()
                                .filter(format -> Pattern.compile(format.getValue())
                                        .matcher(start)
                                        .lookingAt())
                                .map(Map.Entry::getKey)
                                .findFirst()
                                .orElse(".csv")
                        + compression.suffix();
            }
        }
    }

    /** It also goes if a signal ends the process. */
    private Path temporary(Path path) {
        path.toFile().deleteOnExit();
        temporary.add(path);
        return path;
    }

    private static SheafException unreadable(String pipe, String reason) {
        return new SheafException(ErrorKind.FILE, "Cannot read '" + pipe + "': " + reason);
    }

    @Override
    public synchronized void close() throws IOException {
        for (Path path : temporary.reversed()) {
            Files.deleteIfExists(path);
        }
    }
}
