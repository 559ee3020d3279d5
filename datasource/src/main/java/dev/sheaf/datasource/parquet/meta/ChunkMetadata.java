package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.SequentialInput;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import shaded.parquet.org.apache.thrift.TException;

/**
 * The metadata of one file's chunks. Its bytes are cached by row group, and read from the file again once they have been
 * evicted. The chunks that scans have lately asked for are also kept parsed, since a scan asks for each several times.
 * Thread-safe, as long as nobody changes a chunk.
 */
final class ChunkMetadata {
    /** What all files share. */
    static final class Caches {
        private static final long PARSED_BYTES = MetadataSize.CACHE_BYTES / 8;

        /** What a key, an entry and an array header add to a value. */
        private static final long ENTRY_BYTES = 100;

        private final SizedCache<GroupKey, byte[]> stored;
        private final SizedCache<ChunkKey, Parsed> parsed;

        Caches(MemoryBudget budget) {
            stored = new SizedCache<>(budget, MetadataSize.CACHE_BYTES, bytes -> ENTRY_BYTES + bytes.length);
            parsed = new SizedCache<>(budget, PARSED_BYTES, each -> ENTRY_BYTES + each.heapBytes());
        }

        void resize(double share) {
            stored.resize(share);
            parsed.resize(share);
        }
    }

    private record GroupKey(StoredFile file, int rowGroup) {}

    private record ChunkKey(StoredFile file, int rowGroup, int leaf) {}

    private record Parsed(ColumnChunk chunk, long heapBytes) {}

    /** How many times its stored bytes a parsed chunk takes. */
    private static final long PARSED_GROWTH = 10;

    /** A row group's record, its array's header, and its entries in the lists of this class and of a table. */
    private static final int GROUP_BYTES = 80;

    private final Storage storage;
    private final Caches caches;
    private final StoredFile file;
    private final long footerStart;
    private final List<FooterParser.Group> groups;

    ChunkMetadata(Storage storage, Caches caches, StoredFile file, long footerStart, List<FooterParser.Group> groups) {
        this.storage = storage;
        this.caches = caches;
        this.file = file;
        this.footerStart = footerStart;
        this.groups = groups;
    }

    /** Fills the cache from the bytes of the whole footer. */
    void remember(byte[] footer) {
        for (int group = 0; group < groups.size(); group++) {
            int[] offsets = groups.get(group).offsets();
            caches.stored.put(
                    new GroupKey(file, group), Arrays.copyOfRange(footer, offsets[0], offsets[offsets.length - 1]));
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

    ColumnChunk chunk(int group, int leaf) {
        return caches.parsed
                .get(new ChunkKey(file, group, leaf), _ -> load(group, leaf))
                .chunk();
    }

    /** A scan goes on to the row group's other chunks, so a miss fetches them all. */
    private Parsed load(int group, int leaf) {
        int[] offsets = groups.get(group).offsets();
        byte[] bytes = caches.stored.get(new GroupKey(file, group), _ -> {
            try (FileInput input = storage.open(file)) {
                return input.read(footerStart + offsets[0], offsets[offsets.length - 1] - offsets[0]);
            }
        });
        // A chunk keeps views of the array that it was parsed from.
        byte[] own = Arrays.copyOfRange(bytes, offsets[leaf] - offsets[0], offsets[leaf + 1] - offsets[0]);
        return new Parsed(parse(own, 0, own.length), PARSED_GROWTH * own.length);
    }

    /** A pass over one column of a table would flush the cache, so a miss fetches only that column, and keeps nothing. */
    List<ColumnChunk> column(int leaf) {
        var chunks = new ArrayList<ColumnChunk>();
        for (int group = 0; group < groups.size(); group++) {
            byte[] bytes = caches.stored.get(new GroupKey(file, group));
            if (bytes == null) {
                break;
            }
            chunks.add(parseWithin(bytes, group, leaf));
        }
        if (chunks.size() < groups.size()) {
            try (FileInput input = SequentialInput.upTo(storage.open(file), file.size())) {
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
