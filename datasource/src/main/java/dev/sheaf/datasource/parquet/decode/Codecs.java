package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.error.SheafException;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/** The decompressors of one worker. Zstd and LZ4 are native where the platform has them. */
final class Codecs {
    private static final ValueLayout.OfInt BIG_ENDIAN_INT =
            ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final int GZIP_BUFFER_BYTES = 16 << 10;

    private final Map<CompressionCodec, Decompressor> decompressors = new EnumMap<>(CompressionCodec.class);
    private final PageBuffer snappyInput;

    Codecs(PageBuffer snappyInput) {
        this.snappyInput = snappyInput;
    }

    void release() {
        snappyInput.release();
    }

    /** Decompresses what remains of {@code source}, which must give exactly {@code length} bytes. */
    void decompress(CompressionCodec codec, ByteBuffer source, byte[] target, int length) {
        if (length == 0) {
            // Some writers store nothing for an empty page, which no codec accepts.
            return;
        }
        MemorySegment input = MemorySegment.ofBuffer(source);
        MemorySegment output = MemorySegment.ofArray(target).asSlice(0, length);
        long produced;
        try {
            produced = switch (codec) {
                case UNCOMPRESSED -> copy(input, output);
                case SNAPPY -> unsnappy(source, target, length);
                case ZSTD, LZ4_RAW -> decompressor(codec).decompress(input, output);
                case LZ4 -> isHadoopLz4(input, output) ? length : lz4(input, output);
                case GZIP ->
                    fill(new GZIPInputStream(ByteBufferInputStream.wrap(source), GZIP_BUFFER_BYTES), target, length);
                case BROTLI -> fill(new BrotliInputStream(ByteBufferInputStream.wrap(source)), target, length);
                case LZO -> throw PageException.unsupported(codec + " compression");
            };
        } catch (PageException | SheafException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The codecs report bad input by many kinds of exception.
            throw PageException.corrupt("a page is not valid " + codec + " data", e);
        }
        if (produced != length) {
            throw PageException.corrupt("a page does not have the " + length + " bytes that its header states");
        }
    }

    private Decompressor decompressor(CompressionCodec codec) {
        return decompressors.computeIfAbsent(
                codec, _ -> codec == CompressionCodec.ZSTD ? ZstdDecompressor.create() : Lz4Decompressor.create());
    }

    private int unsnappy(ByteBuffer source, byte[] target, int length) {
        int size = source.remaining();
        byte[] block = snappyInput.array(size);
        source.get(block, 0, size);
        SnappyDecoder.decompress(new Bytes(block, 0, size), target, length);
        return length;
    }

    private static long copy(MemorySegment input, MemorySegment output) {
        if (input.byteSize() == output.byteSize()) {
            output.copyFrom(input);
        }
        return input.byteSize();
    }

    private int lz4(MemorySegment input, MemorySegment output) {
        return decompressor(CompressionCodec.LZ4_RAW).decompress(input, output);
    }

    /**
     * Writers disagree on what the codec LZ4 means, so Hadoop's framing is tried first: each frame is its decompressed
     * size and then blocks, each after its own compressed size. Returns whether that filled {@code output}.
     */
    private boolean isHadoopLz4(MemorySegment input, MemorySegment output) {
        long read = 0;
        long written = 0;
        long frameEnd = 0;
        try {
            while (input.byteSize() - read >= Integer.BYTES) {
                long size = Integer.toUnsignedLong(input.get(BIG_ENDIAN_INT, read));
                read += Integer.BYTES;
                if (written == frameEnd) {
                    frameEnd += size;
                } else if (size <= input.byteSize() - read && frameEnd <= output.byteSize()) {
                    written += lz4(input.asSlice(read, size), output.asSlice(written, frameEnd - written));
                    read += size;
                } else {
                    return false;
                }
            }
        } catch (MalformedInputException | IllegalArgumentException notFramed) {
            return false;
        }
        return read == input.byteSize() && written == output.byteSize();
    }

    private static long fill(InputStream stream, byte[] target, int length) throws IOException {
        try (stream) {
            int count = stream.readNBytes(target, 0, length);
            // Reading on to the end also verifies the stream's own checksum.
            return stream.read() < 0 ? count : count + 1L;
        }
    }
}
