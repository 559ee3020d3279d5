package dev.sheaf.datasource.ipc;

import dev.sheaf.datasource.arrow.ArrowFile;
import dev.sheaf.datasource.arrow.ArrowFileSchema;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.ByteRange;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.PartlyFetchedInput;
import dev.sheaf.storage.SequentialInput;
import dev.sheaf.storage.SmallRanges;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.DictionaryUtility;

/**
 * Walks the message headers of a file or a stream. That finds a truncated one before any row is returned, counts its
 * rows, and splits it into sections for parallel reading.
 */
final class IpcIndexer {
    private static final String MAGIC = "ARROW1";
    private static final String FEATHER_1_MAGIC = "FEA1";
    private static final int END_MARKER_BYTES = 2 * Integer.BYTES;
    private static final int SECTION_ROWS = 1 << 17;

    /** So many of a remote file's message headers come in one round trip. */
    private static final int HEADERS_AT_ONCE = 256;

    /** The headers of smaller messages cost less in large ranges, bodies and all, than in a request each. */
    private static final long SMALL_MESSAGE_BYTES = 256 << 10;

    private final Storage storage;
    private final FileInput input;
    private final StoredFile file;

    /** By id, the messages that make up each dictionary at this point: its latest replacement, and the deltas. */
    private final Map<Long, List<Long>> dictionaries = new LinkedHashMap<>();

    private final List<List<Long>> sections = new ArrayList<>();
    private final List<Long> ends = new ArrayList<>();
    private long rows;
    private long sectionEnd;

    private IpcIndexer(Storage storage, FileInput input) {
        this.storage = storage;
        this.input = input;
        file = input.file();
    }

    static IpcFile index(Storage storage, StoredFile file) {
        try (FileInput input = SequentialInput.of(storage.open(file))) {
            var indexer = new IpcIndexer(storage, input);
            Schema stored = indexer.has(MAGIC, 0) ? indexer.walkFile() : indexer.walkStream();
            if (stored.endianness() != Endianness.Little) {
                throw new SheafException(ErrorKind.UNSUPPORTED, "big-endian Arrow data is not supported");
            }
            SchemaCheck.check(stored);
            List<Field> fields = StoredFields.of(stored);
            return new IpcFile(
                    storage,
                    file,
                    ArrowFileSchema.of(fields, columns(fields)),
                    indexer.rows,
                    indexer.sections,
                    indexer.ends);
        } catch (RuntimeException e) {
            throw ArrowFile.explain(file, e);
        }
    }

    private Schema walkFile() {
        long magic = file.size() - MAGIC.length();
        if (magic < MAGIC.length() || !has(MAGIC, magic)) {
            throw file.error("the Arrow footer is missing: the file is truncated or still being written");
        }
        long end = magic - Integer.BYTES;
        int length = IpcMessage.bytes(input, end, Integer.BYTES).getInt();
        Footer footer = Footer.getRootAsFooter(IpcMessage.bytes(input, end - length, length));
        List<ByteRange> headers = Stream.concat(
                        IntStream.range(0, footer.dictionariesLength()).mapToObj(footer::dictionaries),
                        IntStream.range(0, footer.recordBatchesLength()).mapToObj(footer::recordBatches))
                .map(block -> new ByteRange(file, block.offset(), block.offset() + block.metaDataLength()))
                .toList();
        if (file.size() < headers.size() * SMALL_MESSAGE_BYTES) {
            try (FileInput whole = SequentialInput.upTo(storage.open(file), end)) {
                addListed(whole, headers);
            }
        } else {
            for (int from = 0; from < headers.size(); from += HEADERS_AT_ONCE) {
                List<ByteRange> some = headers.subList(from, Math.min(from + HEADERS_AT_ONCE, headers.size()));
                addListed(new PartlyFetchedInput(SmallRanges.fetch(some), input), some);
            }
        }
        return footer.schema();
    }

    private void addListed(FileInput fetched, List<ByteRange> headers) {
        for (ByteRange header : headers) {
            if (add(fetched, header.start()) < 0) {
                throw file.error("the Arrow footer is corrupt: there is no message at offset " + header.start());
            }
        }
    }

    /** The format lets a stream end after any whole message, with or without the end marker. */
    private Schema walkStream() {
        if (has(FEATHER_1_MAGIC, 0)) {
            throw new SheafException(ErrorKind.UNSUPPORTED, "Feather version 1 is not supported: write version 2");
        }
        IpcMessage first = startsMessage(0) ? IpcMessage.read(input, 0) : null;
        if (first == null || first.header().headerType() != MessageHeader.Schema) {
            throw file.error("it is not an Arrow file or stream");
        }
        long offset = first.end();
        while (offset < file.size()) {
            long end = add(input, offset);
            if (end < 0) {
                refuseSecondStream(offset + END_MARKER_BYTES);
                break;
            }
            offset = end;
        }
        return (Schema) first.header().header(new Schema());
    }

    private void refuseSecondStream(long offset) {
        if (startsMessage(offset) && IpcMessage.read(input, offset) != null) {
            throw file.error("it has more Arrow data after the end of its stream: keep each stream in its own file");
        }
    }

    private boolean startsMessage(long offset) {
        return offset + Integer.BYTES <= file.size()
                && IpcMessage.bytes(input, offset, Integer.BYTES).getInt() == IpcMessage.CONTINUATION;
    }

    /** Returns where the message ends, or -1 for the end marker. */
    private long add(FileInput source, long offset) {
        IpcMessage message = IpcMessage.read(source, offset);
        if (message == null) {
            return -1;
        }
        DictionaryBatch dictionary = message.dictionary();
        if (dictionary != null) {
            List<Long> parts = dictionaries.computeIfAbsent(dictionary.id(), _ -> new ArrayList<>());
            if (!dictionary.isDelta()) {
                parts.clear();
            }
            parts.add(offset);
        } else if (rows >= sectionEnd) {
            sectionEnd = rows + SECTION_ROWS;
            ends.add(offset);
            sections.add(dictionaries.values().stream()
                    .flatMap(List::stream)
                    .collect(Collectors.toCollection(ArrayList::new)));
        }
        if (rows < sectionEnd) {
            sections.getLast().add(offset);
            ends.set(ends.size() - 1, message.end());
        }
        rows += dictionary == null ? message.batch().length() : 0;
        return message.end();
    }

    private boolean has(String magic, long offset) {
        return offset + magic.length() <= file.size()
                && new String(input.read(offset, magic.length()), StandardCharsets.ISO_8859_1).equals(magic);
    }

    /** A stored field has the type of its values, and must first be split into ids and a dictionary, both empty. */
    private static List<ArrowFile.Column> columns(List<Field> stored) {
        try (BufferAllocator allocator = new RootAllocator()) {
            var dictionaries = new LinkedHashMap<Long, Dictionary>();
            var fields = stored.stream()
                    .map(field -> DictionaryUtility.toMemoryFormat(field, allocator, dictionaries))
                    .toList();
            try (var provider = new MapDictionaryProvider(dictionaries.values().toArray(Dictionary[]::new))) {
                return fields.stream()
                        .map(field -> ArrowFile.Column.of(field, provider))
                        .toList();
            }
        }
    }
}
