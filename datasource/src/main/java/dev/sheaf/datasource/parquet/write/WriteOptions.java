package dev.sheaf.datasource.parquet.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * How a Parquet file is laid out.
 *
 * @param rowGroupRows the rows at which a row group ends
 * @param rowGroupBytes the size after compression at which a row group ends
 * @param pageBytes the size before compression at which a page ends
 * @param pageRows the rows at which a page ends
 */
public record WriteOptions(
        long rowGroupRows,
        long rowGroupBytes,
        CompressionCodecName codec,
        List<String> bloomFilterColumns,
        int pageBytes,
        int pageRows) {
    private static final List<String> NAMES =
            List.of("row_group_size", "compression", "bloom_filter_columns", "page_size", "page_rows");
    private static final int DEFAULT_ROW_GROUP_ROWS = 60 * Batch.CAPACITY;
    private static final int DEFAULT_PAGE_ROWS = 10 * Batch.CAPACITY;
    private static final int DEFAULT_PAGE_BYTES = 1 << 20;

    /** Each page costs a scan a read and a header, and still larger ones are slower to write. */
    private static final int TABLE_PAGE_ROWS = 25 * Batch.CAPACITY;

    /** For a table's files, with row groups that end early where rows are so large that they would pass {@code bytes}. */
    public static WriteOptions within(long bytes) {
        return new WriteOptions(
                DEFAULT_ROW_GROUP_ROWS,
                bytes,
                CompressionCodecName.SNAPPY,
                List.of(),
                DEFAULT_PAGE_BYTES,
                TABLE_PAGE_ROWS);
    }

    /** Reads the options of {@code COPY ... TO}, whose names are in lower case. */
    static WriteOptions parse(Map<String, String> options, List<Field> fields) {
        for (String name : options.keySet()) {
            if (!NAMES.contains(name)) {
                throw invalid("Unknown Parquet option " + name + ": the options are " + String.join(", ", NAMES));
            }
        }
        return new WriteOptions(
                positive(options, "row_group_size", DEFAULT_ROW_GROUP_ROWS),
                Long.MAX_VALUE,
                codec(options.getOrDefault("compression", "snappy")),
                Arrays.stream(options.getOrDefault("bloom_filter_columns", "").split(",", -1))
                        .filter(name -> !name.isBlank())
                        .map(name -> bloomFilterColumn(name.strip(), fields))
                        .toList(),
                positive(options, "page_size", DEFAULT_PAGE_BYTES),
                positive(options, "page_rows", DEFAULT_PAGE_ROWS));
    }

    private static int positive(Map<String, String> options, String name, int otherwise) {
        String text = options.get(name);
        if (text == null) {
            return otherwise;
        }
        long value = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : 0;
        if (value < 1 || value > Integer.MAX_VALUE) {
            throw invalid("The option " + name + " must be a whole number from 1 to " + Integer.MAX_VALUE + ", not '"
                    + text + "'");
        }
        return (int) value;
    }

    private static CompressionCodecName codec(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "uncompressed", "none" -> CompressionCodecName.UNCOMPRESSED;
            case "snappy" -> CompressionCodecName.SNAPPY;
            case "zstd" -> CompressionCodecName.ZSTD;
            case "gzip" -> CompressionCodecName.GZIP;
            case "lz4", "lz4_raw" -> CompressionCodecName.LZ4_RAW;
            default -> throw invalid("Unknown compression '" + name + "': use snappy, zstd, gzip, lz4 or uncompressed");
        };
    }

    private static String bloomFilterColumn(String name, List<Field> fields) {
        Field field = fields.stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> invalid("bloom_filter_columns names " + name + ", which is not a written column"));
        // parquet-java takes a dot in a column's name for a step of a path, and hashes no booleans.
        if (name.contains(".") || field.type().equals(DataType.BOOLEAN)) {
            throw new SheafException(
                    ErrorKind.UNSUPPORTED,
                    "Column " + name + " cannot have a bloom filter: it is a BOOLEAN or has a dot in its name");
        }
        return field.name();
    }

    private static SheafException invalid(String message) {
        return new SheafException(ErrorKind.INVALID, message);
    }
}
