package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * The footer of one version of a Parquet file. It is shared between threads, so nobody changes the Thrift structures,
 * and their binary fields are read through {@code bufferForX()}: {@code getX()} writes to the structure.
 *
 * <p>Every row group has a row count that is not negative, and one chunk for each leaf. Offsets are still unchecked.
 */
public final class Footer {

    private static final String MAGIC = "PAR1";
    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();

    private final StoredFile file;
    private final FileMetaData metadata;
    private final int byteSize;
    private final List<FileColumn> columns;
    private final long rowCount;
    private final Map<Integer, List<ChunkStatistics>> statistics = new ConcurrentHashMap<>();

    private Footer(StoredFile file, FileMetaData metadata, int byteSize) {
        this.file = file;
        this.metadata = metadata;
        this.byteSize = byteSize;
        FileSchema schema = FileSchema.of(file, metadata.getSchema());
        columns = schema.columns();
        long rows = 0;
        for (RowGroup group : metadata.getRow_groups()) {
            rows += group.getNum_rows();
            if (group.getNum_rows() < 0 || rows < 0 || group.getColumnsSize() != schema.leafCount()) {
                throw file.error("the footer is corrupt: a row group has " + group.getNum_rows() + " rows and "
                        + group.getColumnsSize() + " of " + schema.leafCount() + " columns");
            }
        }
        rowCount = rows;
    }

    public static Footer read(FileInput input) {
        StoredFile file = input.file();
        int length = readLength(input);
        byte[] bytes = input.read(file.size() - TAIL_BYTES - length, length);
        return new Footer(file, parse(file, bytes), length);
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

    private static FileMetaData parse(StoredFile file, byte[] bytes) {
        try {
            // The size bounds what a corrupt length inside the footer can make Thrift allocate.
            return Util.readFileMetaData(new ByteArrayInputStream(bytes), bytes.length);
        } catch (IOException | RuntimeException e) {
            throw file.error(ErrorKind.FILE, "the footer is corrupt", e);
        }
    }

    /** The same footer as if the writer had marked every bare byte array as text, which Impala and old Hive do not. */
    public Footer withBinaryAsString() {
        FileMetaData marked = metadata.deepCopy();
        for (SchemaElement element : marked.getSchema()) {
            if (element.getType() == Type.BYTE_ARRAY && !element.isSetLogicalType() && !element.isSetConverted_type()) {
                element.setConverted_type(ConvertedType.UTF8);
            }
        }
        return new Footer(file, marked, byteSize);
    }

    /** A chunk's first byte. Some writers give 0 for no dictionary, and some point the data offset at it. */
    public static long startOf(ColumnMetaData metadata) {
        long dictionary = metadata.getDictionary_page_offset();
        long data = metadata.getData_page_offset();
        return dictionary > 0 && dictionary < data ? dictionary : data;
    }

    public StoredFile file() {
        return file;
    }

    public FileMetaData metadata() {
        return metadata;
    }

    /** The size of the footer in the file. */
    public int byteSize() {
        return byteSize;
    }

    public List<FileColumn> columns() {
        return columns;
    }

    /** The sum over the row groups. Some writers leave the file's own count at zero. */
    public long rowCount() {
        return rowCount;
    }

    public List<RowGroup> rowGroups() {
        return metadata.getRow_groups();
    }

    public ColumnChunk chunk(int rowGroup, LeafColumn column) {
        return rowGroups().get(rowGroup).getColumns().get(column.ordinal());
    }

    /** A column's statistics in each row group, in its type in this file. They are decoded on first use. */
    public List<ChunkStatistics> statistics(LeafColumn column) {
        return statistics.computeIfAbsent(column.ordinal(), ordinal -> {
            var reader = new StatisticsReader(metadata, column);
            return rowGroups().stream()
                    .map(group -> reader.ofChunk(group.getColumns().get(ordinal).getMeta_data(), group.getNum_rows()))
                    .toList();
        });
    }
}
