package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.Thrift;
import dev.sheaf.storage.FileInput;
import io.airlift.compress.v3.xxhash.XxHash64JavaHasher;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's bloom filter, left in its file. All the bits of one value lie in one block of 32 bytes, and a lookup reads
 * only that.
 */
record ChunkBloomFilter(FileInput input, long start, int blocks) {
    private static final int BLOCK_BYTES = 32;
    private static final int MAX_HEADER_BYTES = 64;

    private record Header(BloomFilterHeader fields, int byteSize) {
        static Header parse(InputStream bytes) throws IOException {
            int before = bytes.available();
            BloomFilterHeader fields = Thrift.read(new BloomFilterHeader(), bytes, before);
            return new Header(fields, before - bytes.available());
        }
    }

    /** Null if the chunk has none, or one that is malformed or of an unknown kind. */
    static @Nullable ChunkBloomFilter open(FileInput input, ColumnMetaData chunk) {
        long offset = chunk.getBloom_filter_offset();
        long available = input.file().size() - offset;
        long stated = chunk.getBloom_filter_length() > 0 ? chunk.getBloom_filter_length() : available;
        Header header = Indexes.read(
                input, offset, Math.clamp(Math.min(available, stated), 0, MAX_HEADER_BYTES), Header::parse);
        if (header == null) {
            return null;
        }
        int bytes = header.fields().getNumBytes();
        boolean isUsable = header.fields().getAlgorithm().isSetBLOCK()
                && header.fields().getHash().isSetXXHASH()
                && header.fields().getCompression().isSetUNCOMPRESSED()
                && bytes > 0
                && bytes % BLOCK_BYTES == 0
                && bytes <= available - header.byteSize();
        return isUsable ? new ChunkBloomFilter(input, offset + header.byteSize(), bytes / BLOCK_BYTES) : null;
    }

    boolean mayContain(byte[] stored) {
        long hash = XxHash64JavaHasher.hash(stored, 0, stored.length, 0);
        long block = ((hash >>> Integer.SIZE) * blocks) >>> Integer.SIZE;
        return new BlockSplitBloomFilter(input.read(start + block * BLOCK_BYTES, BLOCK_BYTES)).findHash(hash);
    }
}
