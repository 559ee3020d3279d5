package dev.sheaf.datasource.format;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.storage.FileOutput;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The frame of a writer whose file is one stream of bytes: the draft, its compression, and the count of rows. */
public abstract class StreamOutput implements BatchWriter {
    private static final int BUFFER_BYTES = 1 << 14;

    private final FileOutput pending;
    private final OutputStream out;
    private long rows;

    /** Creates the draft, so a subclass checks its options first. */
    protected StreamOutput(FileOutput target, Compression compression) {
        pending = target;
        try {
            // The buffer takes the gzip header, so that nothing can fail once the draft exists.
            OutputStream buffered = new BufferedOutputStream(pending.create(), BUFFER_BYTES);
            out = new BufferedOutputStream(compression.compress(buffered), BUFFER_BYTES);
        } catch (IOException e) {
            throw pending.failure(e);
        }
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
