package dev.sheaf.datasource.text;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of one file, for one scan. Thread-safe. Those of a plain UTF-8 file are read independently. Any other file
 * can only be decoded from the front, so workers take turns at one stream, and parse side by side.
 */
public final class ChunkSource implements AutoCloseable {
    private final FileText text;
    private final List<Span> spans;

    /** Chunks that a worker passed on the way to its own. Morsels are taken in order, so their workers are near. */
    private final Map<Integer, byte[]> passed = new ConcurrentHashMap<>();

    private final Set<Integer> forgotten = ConcurrentHashMap.newKeySet();

    private @Nullable InputStream stream;
    private int next;

    /** {@code spans} follow one another with no gaps. */
    public ChunkSource(FileText text, List<Span> spans) {
        this.text = text;
        this.spans = spans;
    }

    StoredFile file() {
        return text.file();
    }

    int count() {
        return spans.size();
    }

    Span span(int index) {
        return spans.get(index);
    }

    boolean isSeekable() {
        return text.isSeekable();
    }

    /** Says that a chunk has been read, or will not be. */
    void forget(int index) {
        forgotten.add(index);
        passed.remove(index);
    }

    /** Whether its chunks can be requested before they are read. A stream reads ahead by itself. */
    boolean isReadAhead() {
        return text.isSeekable() && file().isReadByRequests();
    }

    /** Each chunk can be read once. One that is read alone comes through the view that {@code fetched} gives of its file. */
    TextChunk read(int index, UnaryOperator<FileInput> fetched, MemoryReservation memory) {
        Span span = spans.get(index);
        memory.reserve(span.length());
        try {
            return new TextChunk(
                    span.offset(), text.isSeekable() ? readAlone(span, fetched) : readInTurn(index), span.length());
        } catch (IOException e) {
            throw text.error(e);
        }
    }

    private byte[] readAlone(Span span, UnaryOperator<FileInput> fetched) {
        try (FileInput input = text.storage().open(text.file())) {
            return fetched.apply(input).read(span.offset(), span.length());
        }
    }

    private synchronized byte[] readInTurn(int index) throws IOException {
        for (; next <= index; next++) {
            if (stream == null) {
                stream = text.open(spans.get(next).offset());
            }
            byte[] data = new byte[spans.get(next).length()];
            if (stream.readNBytes(data, 0, data.length) < data.length) {
                throw text.file().error("the file changed while the query was running");
            }
            passed.put(next, data);
            if (forgotten.contains(next)) {
                passed.remove(next);
            }
        }
        if (next == spans.size()) {
            close();
        }
        return Objects.requireNonNull(passed.remove(index));
    }

    @Override
    public synchronized void close() {
        try (InputStream _ = stream) {
            stream = null;
        } catch (IOException e) {
            throw text.error(e);
        }
    }
}
