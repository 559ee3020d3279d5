package dev.sheaf.datasource.format;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.PendingFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** The frame of a writer whose file is one stream of bytes: the draft, its compression, and the count of rows. */
public abstract class StreamOutput implements BatchWriter {
    private static final int BUFFER_BYTES = 1 << 14;

    private final PendingFile pending;
    private final OutputStream out;
    private long rows;

    protected StreamOutput(Path target, boolean gzip) {
        this(target, gzip ? Compression.GZIP : Compression.NONE);
    }

    /** Creates the draft, so a subclass checks its options first. */
    protected StreamOutput(Path target, Compression compression) {
        pending = new PendingFile(target);
        try {
            OutputStream file = Files.newOutputStream(pending.draft(), StandardOpenOption.CREATE_NEW);
            // The buffer takes the gzip header, so that nothing can fail once the draft exists.
            OutputStream buffered = new BufferedOutputStream(file, BUFFER_BYTES);
            out = new BufferedOutputStream(compression.compress(buffered), BUFFER_BYTES);
        } catch (IOException e) {
            throw pending.failure(e);
        }
    }

    /** Whether text is to be compressed, by the option {@code compression} or else by the target's name. */
    public static boolean isGzip(Path target, ReadOptions options) {
        String compression = options.text("compression").orElse("auto");
        return switch (compression.toLowerCase(Locale.ROOT)) {
            case "auto" -> target.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
            case "gzip" -> true;
            case "none", "uncompressed" -> false;
            default -> throw ReadOptions.invalid("compression", "must be gzip or none, not '" + compression + "'");
        };
    }

    protected final OutputStream out() {
        return out;
    }

    protected abstract void writeRows(Batch batch) throws IOException;

    /** Writes whatever completes the file. */
    protected void writeEnd() throws IOException {}

    @Override
    public final void write(Batch batch) {
        try {
            writeRows(batch);
        } catch (IOException e) {
            throw pending.failure(e);
        }
        rows += batch.count();
    }

    @Override
    public final long finish() {
        try {
            writeEnd();
            out.close();
            pending.publish();
        } catch (IOException e) {
            throw pending.failure(e);
        }
        return rows;
    }

    @Override
    public void close() {
        try (out) {
            pending.discard();
        } catch (IOException e) {
            throw pending.failure(e);
        }
    }
}
