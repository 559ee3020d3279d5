package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.Thrift;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Walks forward over the pages of one chunk. Of a page that it passes it reads only the header, and
 * with an offset index not even that.
 */
final class PageReader {
    private final ChunkInput input;
    private final Codecs codecs;
    private final CompressionCodec codec;
    private final long rowCount;
    private final List<PageLocation> locations;

    /** The entry of {@link #locations} for the latest data page. */
    private int location;

    private long firstRow;
    private long endRow;

    PageReader(
            FileInput file,
            ColumnChunk chunk,
            long rowCount,
            @Nullable OffsetIndex index,
            PageBuffer window,
            DecodeSpace workspace) {
        ColumnMetaData metadata = metadataOf(chunk);
        long start = Footer.startOf(metadata);
        long size = metadata.getTotal_compressed_size();
        if (start < 0 || size < 0 || size > file.file().size() - start) {
            throw PageException.corrupt("a chunk lies outside the file");
        }
        this.rowCount = rowCount;
        input = new ChunkInput(file, start, start + size, window, workspace.stored);
        codecs = workspace.codecs;
        codec = metadata.getCodec();
        locations = index == null ? List.of() : index.getPage_locations();
        if (!locations.isEmpty()) {
            input.limitReadAhead(locations.getFirst().getOffset());
        }
    }

    private static ColumnMetaData metadataOf(ColumnChunk chunk) {
        if (chunk.isSetCrypto_metadata()) {
            throw PageException.unsupported("encryption");
        }
        if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
            throw PageException.unsupported("data in another file");
        }
        if (!chunk.isSetMeta_data()) {
            throw PageException.corrupt("a chunk has no metadata");
        }
        return chunk.getMeta_data();
    }

    /** The first row of the latest data page, counted within the row group. */
    long firstRow() {
        return firstRow;
    }

    /** One past the last row of the latest data page. */
    long endRow() {
        return endRow;
    }

    /**
     * Moves to the data page that holds {@code row}, which is not before {@link #endRow}, but stops at a dictionary
     * page on the way. The caller must then {@link #load} the page.
     */
    PageHeader next(long row) {
        while (true) {
            boolean isIndexed = !locations.isEmpty()
                    && input.position() >= locations.getFirst().getOffset();
            if (isIndexed) {
                jumpTo(row);
            }
            PageHeader header = readHeader();
            PageType type = header.getType();
            if (type == PageType.DICTIONARY_PAGE && !isIndexed) {
                return header;
            }
            if (type != PageType.INDEX_PAGE) {
                firstRow = endRow;
                endRow += rowsOf(header);
            }
            if (isIndexed && endRow != indexedEndRow()) {
                throw PageException.corrupt("its offset index does not match its pages");
            }
            if (row < endRow) {
                return header;
            }
            input.pass(header.getCompressed_page_size());
        }
    }

    private void jumpTo(long row) {
        while (location + 1 < locations.size() && indexedEndRow() <= row) {
            location++;
        }
        PageLocation page = locations.get(location);
        if (page.getFirst_row_index() < endRow || page.getFirst_row_index() > row) {
            throw PageException.corrupt("its offset index is out of order");
        }
        input.pass(page.getOffset() - input.position());
        input.limitReadAhead(page.getOffset() + page.getCompressed_page_size());
        endRow = page.getFirst_row_index();
    }

    private long indexedEndRow() {
        return location + 1 < locations.size() ? locations.get(location + 1).getFirst_row_index() : rowCount;
    }

    private PageHeader readHeader() {
        if (input.remaining() == 0) {
            throw PageException.corrupt("a chunk ends after " + endRow + " of " + rowCount + " rows");
        }
        try {
            return Thrift.read(new PageHeader(), input, Math.min(input.remaining(), MetadataSize.MAX_BYTES));
        } catch (SheafException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw PageException.corrupt("a page header does not parse", e);
        }
    }

    private int rowsOf(PageHeader header) {
        int rows;
        if (header.getType() == PageType.DATA_PAGE && header.isSetData_page_header()) {
            rows = header.getData_page_header().getNum_values();
        } else if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
            rows = header.getData_page_header_v2().getNum_values();
        } else {
            throw PageException.corrupt("a data page lacks its header");
        }
        if (rows < 0 || rows > rowCount - endRow) {
            throw PageException.corrupt("a page has " + rows + " rows where " + (rowCount - endRow) + " are left");
        }
        return rows;
    }

    /** A decompressed page. Unless it is of version 2, the three are one cursor, at the levels that the values follow. */
    record Body(Bytes repetitions, Bytes definitions, Bytes values) {}

    /** Reads, verifies and decompresses the body of the page whose header {@link #next} has just returned. */
    Body load(PageHeader header, PageBuffer buffer) {
        ByteBuffer stored = input.take(header.getCompressed_page_size());
        if (header.isSetCrc()) {
            var checksum = new CRC32();
            checksum.update(stored.duplicate());
            if ((int) checksum.getValue() != header.getCrc()) {
                throw PageException.corrupt("a page does not match its checksum");
            }
        }
        int size = header.getUncompressed_page_size();
        if (size < 0) {
            throw PageException.corrupt("a page has a negative size");
        }
        byte[] data = buffer.array(size);
        if (header.getType() == PageType.DATA_PAGE_V2) {
            return loadVersion2(header.getData_page_header_v2(), stored, data, size);
        }
        codecs.decompress(codec, stored, data, size);
        var whole = new Bytes(data, 0, size);
        return new Body(whole, whole, whole);
    }

    /** The levels are never compressed. They go behind the values, since codecs write to the start of an array. */
    private Body loadVersion2(DataPageHeaderV2 header, ByteBuffer stored, byte[] data, int size) {
        int repetitionBytes = header.getRepetition_levels_byte_length();
        int definitionBytes = header.getDefinition_levels_byte_length();
        if (repetitionBytes < 0
                || definitionBytes < 0
                || (long) repetitionBytes + definitionBytes > Math.min(size, stored.remaining())) {
            throw PageException.corrupt("the sizes in a page header contradict each other");
        }
        int valueBytes = size - repetitionBytes - definitionBytes;
        stored.get(data, valueBytes, size - valueBytes);
        boolean isCompressed = !header.isSetIs_compressed() || header.isIs_compressed();
        codecs.decompress(isCompressed ? codec : CompressionCodec.UNCOMPRESSED, stored, data, valueBytes);
        return new Body(
                new Bytes(data, valueBytes, size - definitionBytes),
                new Bytes(data, size - definitionBytes, size),
                new Bytes(data, 0, valueBytes));
    }
}
