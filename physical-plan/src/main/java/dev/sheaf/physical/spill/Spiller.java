package dev.sheaf.physical.spill;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.metrics.Metrics;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.CRC32C;

/**
 * One operator's spill file, which holds any number of {@linkplain SpillRun runs} behind one handle. Closing it frees
 * them all, finished or not. Thread-safe.
 *
 * <pre>{@code
 * RunWriter writer = spiller.newRun(types, Spiller.BLOCK_BYTES, memory);
 * writer.append(columns, rows);
 * try (SpillRun run = writer.finish(); RunReader reader = run.read(memory)) {
 *     for (Batch batch; (batch = reader.next()) != null; ) ...
 * }
 * }</pre>
 *
 * <p>Spilling must work when no memory is left, so the arrays that a thread needs while it compresses one block are
 * not charged. There are two for each such thread, and they are kept only up to {@link #MAX_KEPT_BYTES}.
 */
public final class Spiller implements AutoCloseable {
    /** A block size that suits an operator with up to a few dozen open runs. */
    public static final int BLOCK_BYTES = 64 << 10;

    private static final int MAX_KEPT_BYTES = 256 << 10;

    /** What LZ4 can compress at once. */
    private static final int MAX_BLOCK_BYTES = 0x7E000000;

    private final SpillFile file;
    private final Metrics metrics;
    private final Queue<Scratch> idle = new ConcurrentLinkedQueue<>();

    private static final class Scratch {
        final Lz4Compressor compressor = Lz4Compressor.create();
        final Lz4Decompressor decompressor = Lz4Decompressor.create();
        byte[] plain = {};
        byte[] packed = {};
    }

    Spiller(SpillFile file, Metrics metrics) {
        this.file = file;
        this.metrics = metrics;
    }

    /**
     * Starts a run whose rows are stored, and read back, in blocks of at most {@code blockBytes} before compression. Only
     * a block of one row can be larger.
     */
    public RunWriter newRun(List<DataType> types, int blockBytes, MemoryReservation memory) {
        return new RunWriter(this, types, blockBytes, memory);
    }

    /** Writes {@code rows} as one block. {@code length} is their {@link BatchCodec#length}. */
    Block write(Vector[] columns, Selection rows, int from, int to, long length) {
        if (length > MAX_BLOCK_BYTES) {
            throw new SheafException(
                    ErrorKind.RESOURCE, "Cannot spill " + length + " bytes in one block: the rows are too large");
        }
        Scratch scratch = borrow();
        scratch.plain = atLeast(scratch.plain, (int) length);
        BatchCodec.encode(columns, rows, from, to, scratch.plain, 0);
        return write(scratch, scratch.plain, (int) length, to - from);
    }

    /** Writes rows that are already encoded as one block. */
    Block write(byte[] plain, int length, int rows) {
        return write(borrow(), plain, length, rows);
    }

    private Block write(Scratch scratch, byte[] plain, int length, int rows) {
        scratch.packed = atLeast(scratch.packed, scratch.compressor.maxCompressedLength(length));
        int packed = scratch.compressor.compress(plain, 0, length, scratch.packed, 0, scratch.packed.length);
        byte[] stored = packed < length ? scratch.packed : plain;
        int storedBytes = Math.min(packed, length);
        var block =
                new Block(file.write(stored, storedBytes), storedBytes, length, rows, checksum(stored, storedBytes));
        metrics.counter("bytes_spilled").add(storedBytes);
        giveBack(scratch);
        return block;
    }

    /** Fills the start of {@code plain} with the block's encoded rows. */
    void read(Block block, byte[] plain) {
        if (block.storedBytes() == block.plainBytes()) {
            readStored(block, plain);
            return;
        }
        Scratch scratch = borrow();
        scratch.packed = atLeast(scratch.packed, block.storedBytes());
        readStored(block, scratch.packed);
        scratch.decompressor.decompress(scratch.packed, 0, block.storedBytes(), plain, 0, block.plainBytes());
        giveBack(scratch);
    }

    private void readStored(Block block, byte[] target) {
        file.read(block.offset(), target, block.storedBytes());
        if (checksum(target, block.storedBytes()) != block.checksum()) {
            throw file.failure("read", new IOException("it is corrupt"));
        }
    }

    void free(Block block) {
        file.free(block.offset(), block.storedBytes());
    }

    private static int checksum(byte[] bytes, int length) {
        var crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static byte[] atLeast(byte[] array, int length) {
        return array.length >= length ? array : new byte[Math.max(length, Math.min(2 * array.length, MAX_KEPT_BYTES))];
    }

    private Scratch borrow() {
        Scratch scratch = idle.poll();
        return scratch == null ? new Scratch() : scratch;
    }

    private void giveBack(Scratch scratch) {
        if (Math.max(scratch.plain.length, scratch.packed.length) <= MAX_KEPT_BYTES) {
            idle.add(scratch);
        }
    }

    /** Call when nothing is being written or read. */
    @Override
    public void close() {
        file.close();
        idle.clear();
    }
}
