package dev.sheaf.datasource.parquet;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.lz4.Lz4JavaCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Lays out a Parquet file page by page, so that a test can choose what real writers choose for themselves. */
final class TestFile {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

    CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    boolean framesLz4 = true;
    boolean version2;
    boolean checksums;
    boolean bitPackedLevels;
    int pageRows = 1000;
    int groupRows = Integer.MAX_VALUE;
    Consumer<PageHeader> editHeader = _ -> {};
    Consumer<FileMetaData> editFooter = _ -> {};

    /** After {@link #write}, the offset index of each chunk. */
    final List<OffsetIndex> indexes = new ArrayList<>();

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Path write(Path path, TestColumn... columns) throws IOException {
        out.reset();
        out.writeBytes(MAGIC);
        int rows = columns[0].values().size();
        var groups = new ArrayList<RowGroup>();
        for (int from = 0, to; from < rows; from = to) {
            to = from + Math.min(groupRows, rows - from);
            var chunks = new ArrayList<ColumnChunk>();
            for (TestColumn column : columns) {
                chunks.add(writeChunk(column, column.values().subList(from, to)));
            }
            groups.add(new RowGroup(chunks, 0, to - from));
        }
        var schema = new ArrayList<>(List.of(new SchemaElement("root").setNum_children(columns.length)));
        Arrays.stream(columns).forEach(column -> schema.add(column.element()));
        var footer = new FileMetaData(2, schema, rows, groups);
        editFooter.accept(footer);
        int start = out.size();
        Util.writeFileMetaData(footer, out);
        out.writeBytes(littleEndian(out.size() - start));
        out.writeBytes(MAGIC);
        return Files.write(path, out.toByteArray());
    }

    private ColumnChunk writeChunk(TestColumn column, List<?> values) throws IOException {
        int start = out.size();
        var dictionary = new LinkedHashMap<Object, Integer>();
        if (column.encodings().contains(Encoding.RLE_DICTIONARY)) {
            values.stream().filter(Objects::nonNull).forEach(value -> dictionary.putIfAbsent(value, dictionary.size()));
            var header = new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
                    .setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN));
            writePage(header, new byte[0], TestEncoder.values(column.element(), Encoding.PLAIN, dictionary.keySet()));
        }
        int dataStart = out.size();
        var pages = new ArrayList<PageLocation>();
        for (int from = 0; from < values.size(); from += pageRows) {
            int offset = out.size();
            Encoding encoding =
                    column.encodings().get(pages.size() % column.encodings().size());
            writeDataPage(column, encoding, values.subList(from, Math.min(from + pageRows, values.size())), dictionary);
            pages.add(new PageLocation(offset, out.size() - offset, from));
        }
        indexes.add(new OffsetIndex(pages));
        int size = out.size() - start;
        SchemaElement element = column.element();
        var metadata = new ColumnMetaData(
                element.getType(),
                column.encodings(),
                List.of(element.getName()),
                codec,
                values.size(),
                size,
                size,
                dataStart);
        if (dataStart > start) {
            metadata.setDictionary_page_offset(start);
        }
        return new ColumnChunk(start).setMeta_data(metadata);
    }

    private void writeDataPage(TestColumn column, Encoding encoding, List<?> rows, Map<Object, Integer> dictionary)
            throws IOException {
        List<?> present = rows.stream().filter(Objects::nonNull).toList();
        byte[] values;
        if (encoding == Encoding.RLE_DICTIONARY) {
            int width = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, dictionary.size() - 1));
            values = join(
                    new byte[] {(byte) width},
                    TestEncoder.runs(present.stream().map(dictionary::get).toList(), width));
        } else {
            values = TestEncoder.values(column.element(), encoding, present);
        }
        List<Integer> levels = rows.stream().map(value -> value == null ? 0 : 1).toList();
        byte[] runs = column.isOptional() ? TestEncoder.runs(levels, 1) : new byte[0];
        if (version2) {
            var details = new DataPageHeaderV2(
                    rows.size(), rows.size() - present.size(), rows.size(), encoding, runs.length, 0);
            writePage(new PageHeader(PageType.DATA_PAGE_V2, 0, 0).setData_page_header_v2(details), runs, values);
            return;
        }
        if (column.isOptional()) {
            values = join(
                    bitPackedLevels ? TestEncoder.bitPackedLevels(levels) : join(littleEndian(runs.length), runs),
                    values);
        }
        var details = new DataPageHeader(
                rows.size(), encoding, bitPackedLevels ? Encoding.BIT_PACKED : Encoding.RLE, Encoding.RLE);
        writePage(new PageHeader(PageType.DATA_PAGE, 0, 0).setData_page_header(details), new byte[0], values);
    }

    private void writePage(PageHeader header, byte[] uncompressed, byte[] toCompress) throws IOException {
        byte[] body = join(uncompressed, compress(toCompress));
        header.setUncompressed_page_size(uncompressed.length + toCompress.length)
                .setCompressed_page_size(body.length);
        if (checksums) {
            var checksum = new CRC32();
            checksum.update(body);
            header.setCrc((int) checksum.getValue());
        }
        editHeader.accept(header);
        Util.writePageHeader(header, out);
        out.writeBytes(body);
    }

    private byte[] compress(byte[] bytes) throws IOException {
        return switch (codec) {
            case SNAPPY -> compress(new SnappyJavaCompressor(), bytes);
            case ZSTD -> compress(new ZstdJavaCompressor(), bytes);
            case LZ4_RAW, LZ4 -> {
                byte[] block = compress(new Lz4JavaCompressor(), bytes);
                byte[] frame = ByteBuffer.allocate(8)
                        .putInt(bytes.length)
                        .putInt(block.length)
                        .array();
                yield codec == CompressionCodec.LZ4 && framesLz4 ? join(frame, block) : block;
            }
            case GZIP -> {
                var zipped = new ByteArrayOutputStream();
                try (var stream = new GZIPOutputStream(zipped)) {
                    stream.write(bytes);
                }
                yield zipped.toByteArray();
            }
            case UNCOMPRESSED, BROTLI, LZO -> bytes;
        };
    }

    private static byte[] compress(Compressor compressor, byte[] bytes) {
        byte[] target = new byte[compressor.maxCompressedLength(bytes.length)];
        return Arrays.copyOf(target, compressor.compress(bytes, 0, bytes.length, target, 0, target.length));
    }

    private static byte[] littleEndian(int value) {
        return ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array();
    }

    private static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
