package dev.sheaf.cli;

import dev.sheaf.Result;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.PendingFile;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where {@code .output} and {@code .once} have sent the rows of queries. */
final class Redirection implements AutoCloseable {
    private static final Pattern NOT_TEXT = Pattern.compile("(?i).*\\.(parquet|xlsx|arrow|feather|orc|gz|zst)");

    private @Nullable Path once;
    private @Nullable Output output;

    private record Output(Path file, Writer writer) {}

    /** The next query's rows replace the file, if the query succeeds. */
    void once(Path file) {
        once = requireText(file);
    }

    /** Replaces the file at once, and adds to it the rows of each query. Null ends that. */
    void output(@Nullable Path file) {
        close();
        try {
            output = file == null ? null : new Output(file, Files.newBufferedWriter(requireText(file)));
        } catch (IOException e) {
            throw PendingFile.failure(Objects.requireNonNull(file), e);
        }
    }

    private static Path requireText(Path file) {
        if (NOT_TEXT.matcher(file.toString()).matches()) {
            throw new SheafException(
                    ErrorKind.INVALID, "Rows are printed as text, so write " + file + " with COPY (query) TO");
        }
        return file;
    }

    /**
     * Prints the rows of a query if they go to a file, and tells whether they do.
     *
     * @param format null to go by the file's extension
     */
    boolean print(Result result, @Nullable OutputFormat format) {
        Path file = once;
        if (file != null) {
            once = null;
            replace(file, result, format == null ? OutputFormat.ofName(file) : format);
        } else if (output != null) {
            try {
                (format == null ? OutputFormat.ofName(output.file()) : format).print(result, output.writer());
            } catch (UncheckedIOException e) {
                throw PendingFile.failure(output.file(), Objects.requireNonNull(e.getCause()));
            }
        }
        return file != null || output != null;
    }

    private static void replace(Path file, Result result, OutputFormat format) {
        var pending = new PendingFile(file);
        try (Closeable _ = pending::discard) {
            try (var writer = new BufferedWriter(new OutputStreamWriter(pending.create(), StandardCharsets.UTF_8))) {
                format.print(result, writer);
            }
            pending.publish();
        } catch (IOException e) {
            throw pending.failure(e);
        } catch (UncheckedIOException e) {
            throw pending.failure(Objects.requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        Output open = output;
        output = null;
        try {
            if (open != null) {
                open.writer().close();
            }
        } catch (IOException e) {
            throw PendingFile.failure(Objects.requireNonNull(open).file(), e);
        }
    }
}
