package dev.sheaf.datasource.ipc;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.storage.FileInput;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** Reads and decompresses the chosen buffers of messages. */
final class IpcBodies {
    /** A compressed buffer starts with its plain length, or with this if compression did not pay. */
    private static final long STORED_PLAIN = -1;

    /** Positions in a batch's lists of field nodes, of buffers, and of the buffer counts of views. */
    record Choice(BitSet nodes, BitSet buffers, BitSet views) {
        static Choice all(RecordBatch batch) {
            return new Choice(
                    first(batch.nodesLength()),
                    first(batch.buffersLength()),
                    first(batch.variadicBufferCountsLength()));
        }

        private static BitSet first(int count) {
            var bits = new BitSet();
            bits.set(0, count);
            return bits;
        }
    }

    private final FileInput input;
    private final BufferAllocator allocator;
    private @Nullable ZstdDecompressor zstd;
    private long bytesRead;

    IpcBodies(FileInput input, BufferAllocator allocator) {
        this.input = input;
        this.allocator = allocator;
    }

    long bytesRead() {
        return bytesRead;
    }

    ArrowRecordBatch read(IpcMessage message, Choice choice) {
        RecordBatch batch = message.batch();
        var buffers = new ArrayList<ArrowBuf>();
        try {
            choice.buffers().stream().forEach(index -> read(message, batch.buffers(index), buffers));
            return new ArrowRecordBatch(
                    (int) batch.length(),
                    choice.nodes().stream()
                            .mapToObj(batch::nodes)
                            .map(node -> new ArrowFieldNode(node.length(), node.nullCount()))
                            .toList(),
                    buffers,
                    NoCompressionCodec.DEFAULT_BODY_COMPRESSION,
                    choice.views().stream()
                            .mapToObj(batch::variadicBufferCounts)
                            .toList(),
                    false);
        } finally {
            // The batch holds references of its own.
            buffers.forEach(ArrowBuf::close);
        }
    }

    private void read(IpcMessage message, Buffer place, List<ArrowBuf> buffers) {
        Objects.checkFromIndexSize(
                place.offset(), place.length(), message.header().bodyLength());
        int storedLength = arrayLength(place.length());
        // Charges the budget for the copy on the heap, while that lasts.
        try (ArrowBuf _ = allocator.buffer(storedLength)) {
            decode(message, input.read(message.bodyStart() + place.offset(), storedLength), buffers);
        }
    }

    private void decode(IpcMessage message, byte[] stored, List<ArrowBuf> buffers) {
        bytesRead += stored.length;
        BodyCompression compression = message.batch().compression();
        if (compression == null || stored.length == 0) {
            allocate(stored.length, buffers).writeBytes(stored);
            return;
        }
        long length = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).getLong();
        int rest = stored.length - Long.BYTES;
        if (length == STORED_PLAIN) {
            allocate(rest, buffers).writeBytes(stored, Long.BYTES, rest);
            return;
        }
        // Allocated first, so that the budget refuses a corrupt length before the heap has to.
        ArrowBuf target = allocate(arrayLength(length), buffers);
        byte[] plain = new byte[(int) length];
        if (length > 0 && decompress(compression.codec(), stored, plain) != length) {
            throw new IllegalArgumentException("a buffer does not have the " + length + " bytes that it states");
        }
        target.writeBytes(plain);
    }

    /** The allocator rounds up. The slice keeps a corrupt offset from reading the surplus. */
    private ArrowBuf allocate(int length, List<ArrowBuf> buffers) {
        buffers.add(allocator.buffer(length).slice(0, length).clear());
        return buffers.getLast();
    }

    private static int arrayLength(long length) {
        if (length < 0 || length > MemoryReservation.MAX_ARRAY_LENGTH) {
            throw new SheafException(ErrorKind.RESOURCE, "a buffer of " + length + " bytes is over the limit of 2 GB");
        }
        return (int) length;
    }

    private int decompress(byte codec, byte[] stored, byte[] plain) {
        return switch (codec) {
            case CompressionType.LZ4_FRAME -> Lz4Frame.decode(stored, Long.BYTES, plain);
            case CompressionType.ZSTD -> {
                zstd = zstd == null ? ZstdDecompressor.create() : zstd;
                yield zstd.decompress(stored, Long.BYTES, stored.length - Long.BYTES, plain, 0, plain.length);
            }
            default -> throw new SheafException(ErrorKind.UNSUPPORTED, "the codec " + codec + " is not supported");
        };
    }
}
