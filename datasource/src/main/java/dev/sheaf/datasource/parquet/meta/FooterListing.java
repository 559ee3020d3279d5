package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** The table functions that show what Parquet footers state, under DuckDB's column names. Nothing in them is checked or distrusted. */
public enum FooterListing {
    PARQUET_METADATA("""
            file_name, row_group_id BIGINT, row_group_num_rows BIGINT, row_group_num_columns BIGINT, row_group_bytes BIGINT,
            column_id BIGINT, file_offset BIGINT, num_values BIGINT, path_in_schema, type, stats_min, stats_max,
            stats_null_count BIGINT, stats_distinct_count BIGINT, stats_min_value, stats_max_value, compression, encodings,
            index_page_offset BIGINT, dictionary_page_offset BIGINT, data_page_offset BIGINT, total_compressed_size BIGINT,
            total_uncompressed_size BIGINT, bloom_filter_offset BIGINT, bloom_filter_length BIGINT, min_is_exact BOOLEAN,
            max_is_exact BOOLEAN, row_group_compressed_bytes BIGINT"""),
    PARQUET_SCHEMA("""
            file_name, name, type, type_length, repetition_type, num_children BIGINT, converted_type, scale BIGINT,
            precision BIGINT, field_id BIGINT, logical_type, column_type, column_id BIGINT"""),
    PARQUET_FILE_METADATA("""
            file_name, created_by, num_rows BIGINT, num_row_groups BIGINT, format_version BIGINT, encryption_algorithm,
            footer_signing_key_metadata, file_size_bytes BIGINT, footer_size BIGINT"""),
    PARQUET_KV_METADATA("file_name, key BLOB, value BLOB");

    /** Takes a row of Java values. */
    @FunctionalInterface
    public interface Rows {
        void add(@Nullable Object... values);
    }

    private final String columns;

    FooterListing(String columns) {
        this.columns = columns;
    }

    public String functionName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** As CREATE TABLE has them. Those without a type are VARCHAR. */
    public String columns() {
        return columns;
    }

    public void list(Storage storage, StoredFile file, Rows rows) {
        FooterCache.Whole footer = FooterCache.readWhole(storage, file);
        FileMetaData metadata = footer.metadata();
        switch (this) {
            case PARQUET_METADATA -> listChunks(file.path(), metadata, rows);
            case PARQUET_SCHEMA -> listSchema(file.path(), metadata.getSchema(), rows);
            case PARQUET_FILE_METADATA ->
                rows.add(
                        file.path(),
                        metadata.getCreated_by(),
                        metadata.getNum_rows(),
                        (long) metadata.getRow_groupsSize(),
                        (long) metadata.getVersion(),
                        text(metadata.getEncryption_algorithm()),
                        metadata.isSetFooter_signing_key_metadata()
                                ? HexFormat.of().formatHex(metadata.getFooter_signing_key_metadata())
                                : null,
                        file.size(),
                        (long) footer.length());
            case PARQUET_KV_METADATA ->
                Objects.requireNonNullElse(metadata.getKey_value_metadata(), List.<KeyValue>of())
                        .forEach(pair -> rows.add(file.path(), bytes(pair.getKey()), bytes(pair.getValue())));
        }
    }

    private static void listSchema(String path, List<SchemaElement> elements, Rows rows) {
        for (int i = 0; i < elements.size(); i++) {
            SchemaElement element = elements.get(i);
            rows.add(
                    path,
                    element.getName(),
                    text(element.getType()),
                    element.isSetType_length() ? Integer.toString(element.getType_length()) : null,
                    text(element.getRepetition_type()),
                    stated(element.isSetNum_children(), element.getNum_children()),
                    text(element.getConverted_type()),
                    stated(element.isSetScale(), element.getScale()),
                    stated(element.isSetPrecision(), element.getPrecision()),
                    stated(element.isSetField_id(), element.getField_id()),
                    element.isSetLogicalType() ? text(element.getLogicalType().getFieldValue()) : null,
                    SchemaTree.isLeaf(element) && describe(element) instanceof LeafColumn leaf
                            ? leaf.type().toString()
                            : null,
                    (long) i);
        }
    }

    private static void listChunks(String path, FileMetaData footer, Rows rows) {
        List<FileColumn> leaves = footer.getSchema().stream()
                .skip(1)
                .filter(SchemaTree::isLeaf)
                .map(FooterListing::describe)
                .toList();
        for (int number = 0; number < footer.getRow_groupsSize(); number++) {
            RowGroup group = footer.getRow_groups().get(number);
            for (int i = 0; i < group.getColumnsSize(); i++) {
                ColumnChunk chunk = group.getColumns().get(i);
                Stream<@Nullable Object> place = Stream.of(
                        path,
                        (long) number,
                        group.getNum_rows(),
                        (long) group.getColumnsSize(),
                        group.getTotal_byte_size(),
                        (long) i,
                        chunk.getFile_offset());
                Stream<@Nullable Object> contents = chunk.isSetMeta_data()
                        ? contents(chunk.getMeta_data(), i < leaves.size() ? leaves.get(i) : null, group)
                        : Stream.of();
                rows.add(Stream.concat(place, contents).toArray());
            }
        }
    }

    private static Stream<@Nullable Object> contents(
            ColumnMetaData chunk, @Nullable FileColumn column, RowGroup group) {
        Statistics statistics = chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
        return Stream.of(
                chunk.getNum_values(),
                String.join(", ", chunk.getPath_in_schema()),
                text(chunk.getType()),
                bound(statistics.getMin(), column),
                bound(statistics.getMax(), column),
                stated(statistics.isSetNull_count(), statistics.getNull_count()),
                stated(statistics.isSetDistinct_count(), statistics.getDistinct_count()),
                bound(statistics.getMin_value(), column),
                bound(statistics.getMax_value(), column),
                text(chunk.getCodec()),
                chunk.getEncodings().stream().map(String::valueOf).collect(Collectors.joining(", ")),
                stated(chunk.isSetIndex_page_offset(), chunk.getIndex_page_offset()),
                stated(chunk.isSetDictionary_page_offset(), chunk.getDictionary_page_offset()),
                chunk.getData_page_offset(),
                chunk.getTotal_compressed_size(),
                chunk.getTotal_uncompressed_size(),
                stated(chunk.isSetBloom_filter_offset(), chunk.getBloom_filter_offset()),
                stated(chunk.isSetBloom_filter_length(), chunk.getBloom_filter_length()),
                statistics.isSetIs_min_value_exact() ? statistics.isIs_min_value_exact() : null,
                statistics.isSetIs_max_value_exact() ? statistics.isIs_max_value_exact() : null,
                stated(group.isSetTotal_compressed_size(), group.getTotal_compressed_size()));
    }

    private static FileColumn describe(SchemaElement leaf) {
        return TypeMapping.describe(leaf, leaf.getName(), 0, Nesting.OPTIONAL);
    }

    private static @Nullable String bound(byte @Nullable [] plain, @Nullable FileColumn column) {
        Scalar value = plain != null && column instanceof LeafColumn leaf ? leaf.decodeStatistic(plain) : null;
        return value == null || value.isNull() ? null : TextForms.format(value);
    }

    private static @Nullable Long stated(boolean isSet, long value) {
        return isSet ? value : null;
    }

    private static @Nullable String text(@Nullable Object value) {
        return value == null ? null : value.toString();
    }

    private static byte @Nullable [] bytes(@Nullable String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }
}
