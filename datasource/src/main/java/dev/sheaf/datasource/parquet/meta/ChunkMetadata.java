package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import shaded.parquet.org.apache.thrift.TException;

/**
 * The metadata of one file's chunks, which is parsed whenever it is asked for. Its bytes are cached by row group, and
 * read from the file again once they have been evicted. Thread-safe.
 */
final class ChunkMetadata {
    /** One row group's entry in the cache. */
    record Key(StoredFile file, int rowGroup) {}

    /** A row group's record, its array's header, and its entries in the lists of this class and of a table. */
    private static final int GROUP_BYTES = 80;

    private final Storage storage;
    private final SizedCache<Key, byte[]> cache;
    private final StoredFile file;
    private final long footerStart;
    private final List<FooterParser.Group> groups;

    ChunkMetadata(
            Storage storage,
            SizedCache<Key, byte[]> cache,
            StoredFile file,
            long footerStart,
            List<FooterParser.Group> groups) {
        this.storage = storage;
        this.cache = cache;
        this.file = file;
        this.footerStart = footerStart;
        this.groups = groups;
    }

    /** Fills the cache from the bytes of the whole footer. */
    void remember(byte[] footer) {
        for (int group = 0; group < groups.size(); group++) {
            int[] offsets = groups.get(group).offsets();
            cache.put(new Key(file, group), Arrays.copyOfRange(footer, offsets[0], offsets[offsets.length - 1]));
        }
    }

    List<FooterParser.Group> groups() {
        return groups;
    }

    long heapBytes() {
        return groups.stream()
                .mapToLong(group -> GROUP_BYTES + (long) Integer.BYTES * group.offsets().length)
                .sum();
    }

    /** A scan goes on to the row group's other chunks, so a miss fetches them all. */
    ColumnChunk chunk(int group, int leaf) {
        int[] offsets = groups.get(group).offsets();
        byte[] bytes = cache.get(new Key(file, group), _ -> {
            try (FileInput input = storage.open(file)) {
                return input.read(footerStart + offsets[0], offsets[offsets.length - 1] - offsets[0]);
            }
        });
        return parseWithin(bytes, group, leaf);
    }

    /** A pass over one column of a table would flush the cache, so a miss fetches only that column, and keeps nothing. */
    List<ColumnChunk> column(int leaf) {
        var chunks = new ArrayList<ColumnChunk>();
        for (int group = 0; group < groups.size(); group++) {
            byte[] bytes = cache.get(new Key(file, group));
            if (bytes == null) {
                break;
            }
            chunks.add(parseWithin(bytes, group, leaf));
        }
        if (chunks.size() < groups.size()) {
            try (FileInput input = storage.open(file)) {
                for (FooterParser.Group group : groups.subList(chunks.size(), groups.size())) {
                    int[] offsets = group.offsets();
                    byte[] bytes = input.read(footerStart + offsets[leaf], offsets[leaf + 1] - offsets[leaf]);
                    chunks.add(parse(bytes, 0, bytes.length));
                }
            }
        }
        return chunks;
    }

    private ColumnChunk parseWithin(byte[] groupBytes, int group, int leaf) {
        int[] offsets = groups.get(group).offsets();
        return parse(groupBytes, offsets[leaf] - offsets[0], offsets[leaf + 1] - offsets[0]);
    }

    private ColumnChunk parse(byte[] bytes, int from, int to) {
        try {
            var chunk = new ColumnChunk();
            chunk.read(new Thrift.Input(bytes, from, to).protocol());
            return chunk;
        } catch (TException | RuntimeException e) {
            throw file.error(ErrorKind.FILE, "the footer is corrupt", e);
        }
    }
}
