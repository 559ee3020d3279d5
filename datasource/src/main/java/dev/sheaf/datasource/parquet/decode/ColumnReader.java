package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.OffsetIndex;
import org.jspecify.annotations.Nullable;

/**
 * Reads one flat column for one worker, a chunk at a time and forward only. Nothing is read before it is asked for: a
 * page without a wanted row is never decompressed, and with an offset index never read.
 *
 * <pre>{@code
 * reader.open(input, footer.chunk(rowGroup, column), rowCount, null);
 * Vector first = reader.read(0, Selection.first(2048));   // rows 0 to 2047
 * Vector later = reader.read(90_112, survivors);          // position p is row 90,112 + p
 * }</pre>
 *
 * <p>Rows from dictionary pages come as a {@code DictionaryVector}, and strings borrow their page where they can.
 */
public final class ColumnReader implements ColumnSource {
    private final ColumnBuffers buffers;
    private final DecodeSpace workspace;
    private @Nullable StoredFile file;
    private @Nullable ChunkReader chunkReader;

    /** A failure leaves the position in the chunk unknown, so every later call repeats it. */
    private @Nullable SheafException failure;

    /** The reader serves every column that is {@code equals} to {@code column}, in any file. */
    public ColumnReader(LeafColumn column, DecodeSpace workspace) {
        this(column, workspace, null);
    }

    /** Each read also leaves the levels of its positions in {@code levels}. */
    ColumnReader(LeafColumn column, DecodeSpace workspace, @Nullable EntryLevels levels) {
        this.workspace = workspace;
        buffers = new ColumnBuffers(column, workspace, levels);
    }

    /** Moves to the start of a chunk of {@code rowCount} rows. This reads nothing. */
    public void open(FileInput input, ColumnChunk chunk, long rowCount, @Nullable OffsetIndex index) {
        file = input.file();
        failure = null;
        try {
            var pages = new PageReader(input, chunk, rowCount, index, buffers.window, workspace);
            if (chunk.getMeta_data().getType() != buffers.column.physicalType()) {
                throw PageException.corrupt("a chunk has another type than the schema");
            }
            chunkReader = new ChunkReader(pages, chunk, buffers, workspace);
        } catch (PageException | SheafException e) {
            throw fail(e);
        }
    }

    /**
     * Decodes the selected positions, of which there is at least one. Position {@code p} is row {@code firstRow + p} of
     * the chunk, and comes after every row that was selected before. The vector is valid until the next call.
     */
    @Override
    public Vector read(long firstRow, Selection rows) {
        ChunkReader chunk = openChunk();
        try {
            return chunk.read(firstRow, rows);
        } catch (PageException | ArithmeticException | SheafException e) {
            throw fail(e);
        }
    }

    /**
     * The chunk's dictionary, without valid ids, or null if it has none. Later reads use it as it is loaded. Whether
     * every page of the chunk keeps to it is for the footer to say.
     */
    public @Nullable DictionaryVector dictionary() {
        ChunkReader chunk = openChunk();
        try {
            return chunk.dictionary();
        } catch (PageException | ArithmeticException | SheafException e) {
            throw fail(e);
        }
    }

    private ChunkReader openChunk() {
        if (failure != null) {
            throw failure;
        }
        return Objects.requireNonNull(chunkReader, "no chunk is open");
    }

    private SheafException fail(RuntimeException cause) {
        failure = switch (cause) {
            case SheafException named -> named;
            case PageException page -> error(page.kind(), page.getMessage(), cause);
            default -> error(ErrorKind.DATA, "has a value that is out of range for " + buffers.column.type(), cause);
        };
        return failure;
    }

    private SheafException error(ErrorKind kind, @Nullable String reason, Throwable cause) {
        return Objects.requireNonNull(file).error(kind, "column '" + buffers.column.name() + "' " + reason, cause);
    }

    /** Gives the reader's pages back to the pool, which ends the life of its vectors. */
    @Override
    public void close() {
        buffers.release();
    }
}
