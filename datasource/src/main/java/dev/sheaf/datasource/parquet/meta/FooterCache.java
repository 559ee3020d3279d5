package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.Concurrently;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.Interner;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.SizedCache;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TException;

/** Reads footers, and keeps those that were used most recently, each for one version of its file. Thread-safe. */
public final class FooterCache {
    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();

    /** Not the number of processors, because a read from slow storage mostly waits. */
    private static final int CONCURRENT_READS = 16;

    /** A remote file's first request is for one part in this many of it, within these bounds. Few footers are longer. */
    private static final int TAIL_PARTS = 256;

    private static final int LEAST_REMOTE_TAIL_BYTES = 64 << 10;
    private static final int MOST_REMOTE_TAIL_BYTES = 1 << 20;

    /** @param bytes includes the schema only for the first footer that has it */
    private record Entry(Footer footer, long bytes) {}

    private final Storage storage;
    private final Interner<FileSchema> schemas = new Interner<>();
    private final SizedCache<String, Entry> byPath;
    private final ChunkMetadata.Caches chunkCaches;

    public FooterCache(Storage storage, MemoryBudget budget) {
        this.storage = storage;
        byPath = new SizedCache<>(budget, MetadataSize.CACHE_BYTES, Entry::bytes);
        chunkCaches = new ChunkMetadata.Caches(budget);
    }

    public Footer get(StoredFile file) {
        Footer known = known(file);
        if (known != null) {
            return known;
        }
        try (FileInput input = openTail(storage, file)) {
            return read(input, readLength(input));
        }
    }

    /** A footer as it is stored, of that length, for people to look at. */
    record Whole(FileMetaData metadata, int length) {}

    static Whole readWhole(Storage storage, StoredFile file) {
        try (FileInput input = openTail(storage, file)) {
            int length = readLength(input);
            byte[] bytes = input.read(file.size() - TAIL_BYTES - length, length);
            return new Whole(Thrift.read(new FileMetaData(), new ByteArrayInputStream(bytes), length), length);
        } catch (IOException e) {
            throw file.error(ErrorKind.FILE, "the footer is corrupt", e);
        }
    }

    private static FileInput openTail(Storage storage, StoredFile file) {
        FileInput input = storage.open(file);
        return file.isReadByRequests()
                ? new TailInput(
                        input, Math.clamp(file.size() / TAIL_PARTS, LEAST_REMOTE_TAIL_BYTES, MOST_REMOTE_TAIL_BYTES))
                : input;
    }

    private @Nullable Footer known(StoredFile file) {
        Entry entry = byPath.get(file.path());
        return entry != null && entry.footer().file().equals(file) ? entry.footer() : null;
    }

    /** The footers of a table's files, whose size is added to {@code size}. A fault is that of the first faulty file. */
    public List<Footer> get(List<StoredFile> files, ByteArrays byteArrays, MetadataSize.OfTable size) {
        var marked = new IdentityHashMap<FileSchema, FileSchema>();
        var footers = new ArrayList<Footer>();
        readAhead(files, ahead -> {
            Checkpoint.tick();
            StoredFile file = files.get(footers.size());
            Footer footer = ahead.orElseGet(() -> get(file));
            FileSchema schema = marked.computeIfAbsent(footer.schema(), stored -> stored.with(byteArrays, file));
            size.add(file, footer.ownBytes(), schema, schema.heapBytes());
            footers.add(footer.withSchema(schema));
        });
        return footers;
    }

    /** Gives for each file in order its footer, unless that is left for the consumer to read. */
    private void readAhead(List<StoredFile> files, Consumer<Optional<Footer>> consumer) {
        if (files.stream().filter(file -> known(file) == null).count() <= 1) {
            files.forEach(_ -> consumer.accept(Optional.empty()));
            return;
        }
        int atOnce = files.getFirst().isRemote() ? Concurrently.REQUESTS : CONCURRENT_READS;
        Concurrently.map(files, atOnce, file -> readIfSmall(file, atOnce), consumer);
    }

    /** All the footers that are read at once stay within the limit for one. */
    private Optional<Footer> readIfSmall(StoredFile file, int atOnce) {
        return Optional.ofNullable(known(file)).or(() -> {
            try (FileInput input = openTail(storage, file)) {
                int length = readLength(input);
                return length > MetadataSize.MAX_BYTES / atOnce ? Optional.empty() : Optional.of(read(input, length));
            }
        });
    }

    /** See {@link SizedCache#resize}. */
    public void resize(double share) {
        byPath.resize(share);
        chunkCaches.resize(share);
    }

    private Footer read(FileInput input, int length) {
        StoredFile file = input.file();
        long start = file.size() - TAIL_BYTES - length;
        byte[] bytes = input.read(start, length);
        FooterParser.Parsed parsed = parse(file, bytes);
        FileSchema own = FileSchema.of(file, parsed.header(), parsed.headerBytes());
        FileSchema shared = schemas.intern(own);
        var chunks = new ChunkMetadata(storage, chunkCaches, file, start, parsed.groups());
        var footer = new Footer(file, shared, chunks);
        chunks.remember(bytes);
        @SuppressWarnings("ReferenceEquality") // An equal schema that is another object has been paid for.
        boolean isFirst = shared == own;
        byPath.put(file.path(), new Entry(footer, footer.ownBytes() + (isFirst ? own.heapBytes() : 0)));
        return footer;
    }

    private static int readLength(FileInput input) {
        StoredFile file = input.file();
        if (file.size() < MAGIC.length() + TAIL_BYTES) {
            throw file.error("at " + file.size() + " bytes it is too short to be a Parquet file");
        }
        byte[] tail = input.read(file.size() - TAIL_BYTES, TAIL_BYTES);
        String magic = magicAt(tail, Integer.BYTES);
        if (magic.equals(ENCRYPTED_MAGIC)) {
            throw file.error(ErrorKind.UNSUPPORTED, "encrypted Parquet files are not supported", null);
        }
        if (!magic.equals(MAGIC)) {
            throw file.error(
                    magicAt(input.read(0, MAGIC.length()), 0).equals(MAGIC)
                            ? "the Parquet footer is missing: the file is truncated or still being written"
                            : "it is not a Parquet file");
        }
        int length = LittleEndian.getInt(tail, 0);
        if (length <= 0 || length > file.size() - MAGIC.length() - TAIL_BYTES) {
            throw file.error("the footer is corrupt: its length of " + length + " bytes does not fit the file");
        }
        MetadataSize.check(file, "footer", length);
        return length;
    }

    private static String magicAt(byte[] bytes, int offset) {
        return new String(bytes, offset, MAGIC.length(), StandardCharsets.ISO_8859_1);
    }

    private static FooterParser.Parsed parse(StoredFile file, byte[] bytes) {
        try {
            return FooterParser.parse(bytes);
        } catch (TException | RuntimeException e) {
            throw file.error(ErrorKind.FILE, "the footer is corrupt", e);
        }
    }
}
