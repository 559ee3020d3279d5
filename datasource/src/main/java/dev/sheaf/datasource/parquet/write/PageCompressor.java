package dev.sheaf.datasource.parquet.write;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses pages for parquet-java, whose own codecs need Hadoop. */
final class PageCompressor implements BytesInputCompressor {
    private final CompressionCodecName codec;

    PageCompressor(CompressionCodecName codec) {
        this.codec = codec;
    }

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        return switch (codec) {
            case UNCOMPRESSED -> page;
            case SNAPPY -> block(page, SnappyCompressor.create());
            case ZSTD -> block(page, ZstdCompressor.create());
            case LZ4_RAW -> block(page, Lz4Compressor.create());
            case GZIP -> gzip(page);
            default -> throw new IllegalStateException("No compressor for " + codec);
        };
    }

    private static BytesInput block(BytesInput page, Compressor compressor) throws IOException {
        byte[] plain = page.toInputStream().readNBytes(Math.toIntExact(page.size()));
        var packed = new byte[compressor.maxCompressedLength(plain.length)];
        return BytesInput.from(packed, 0, compressor.compress(plain, 0, plain.length, packed, 0, packed.length));
    }

    private static BytesInput gzip(BytesInput page) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var stream = new GZIPOutputStream(packed)) {
            page.writeAllTo(stream);
        }
        return BytesInput.from(packed.toByteArray());
    }

    @Override
    public CompressionCodecName getCodecName() {
        return codec;
    }

    @Override
    public void release() {}
}
