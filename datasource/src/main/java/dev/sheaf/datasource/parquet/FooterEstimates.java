package dev.sheaf.datasource.parquet;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.Thrift;
import dev.sheaf.datasource.parquet.prune.RowGroups;
import dev.sheaf.datasource.parquet.prune.TableRowGroup;
import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Estimates one field of a table from its chunks. These steer plans only, so any statistic will do, sound or not. */
final class FooterEstimates {
    /** The planner asks about every column, so a table of more chunks than this is judged by some of its row groups. */
    private static final int MAX_CHUNKS = 16_000;

    private static final int MIN_GROUPS = 16;

    /** The chunks whose distinct values are looked up, since each may cost a small read. */
    private static final int SAMPLED_CHUNKS = 4;

    /** The columns that are asked whether their writer uses dictionaries. */
    private static final int SAMPLED_COLUMNS = 64;

    private static final int DICTIONARY_HEADER_BYTES = 128;
    private static final int USUAL_HEADER_BYTES = 16;

    /** Where a chunk is. Only the few that are sampled are parsed a second time. */
    private record Place(Footer footer, int group, LeafColumn column) {
        Chunk load() {
            return new Chunk(footer, group, column, footer.chunk(group, column).getMeta_data());
        }
    }

    private record Chunk(Footer footer, int group, LeafColumn column, ColumnMetaData metadata) {
        Statistics statistics() {
            return Objects.requireNonNullElseGet(metadata.getStatistics(), Statistics::new);
        }

        long values() {
            long rows = footer.rowCount(group);
            return rows - Math.clamp(statistics().getNull_count(), 0, rows);
        }
    }

    private final DataType type;
    private final Storage storage;
    private final List<Place> chunks = new ArrayList<>();

    /** Those of the row groups that are looked at, as are the values and bytes. */
    private final double rows;

    /** How many times more the table has. */
    private final double scale;

    private double values;
    private double bytes;
    private @Nullable Scalar min;
    private @Nullable Scalar max;
    private boolean isBounded = true;

    /** Whether each chunk's values start where those before it end, and how often exactly there. */
    private boolean isClustered = true;

    private int sharedBounds;

    private FooterEstimates(DataType type, Storage storage, double rows, double tableRows) {
        this.type = type;
        this.storage = storage;
        this.rows = rows;
        scale = rows == 0 ? 1 : tableRows / rows;
    }

    static ColumnStatistics of(ParquetTable table, int field) {
        if (!table.layout().files().stream().allMatch(file -> file.canRead(field))) {
            return ColumnStatistics.UNKNOWN;
        }
        List<TableRowGroup> groups = sample(table);
        double rows =
                groups.stream().mapToDouble(group -> (double) group.rowCount()).sum();
        DataType type = table.fields().get(field).type();
        if (type.isNested()) {
            // The footers tell only the size of a nested column.
            double bytes = groups.stream()
                    .mapToDouble(group -> (double) group.decodedBytes(field))
                    .sum();
            return new ColumnStatistics(null, null, Double.NaN, 0, rows == 0 ? 0 : bytes / rows);
        }
        var estimates = new FooterEstimates(type, table.storage(), rows, table.rowCount());
        groups.forEach(group -> estimates.addGroup(group, field));
        return estimates.finish();
    }

    /** Evenly spread from the first to the last. Every field has the same, so their metadata is read once. */
    private static List<TableRowGroup> sample(ParquetTable table) {
        RowGroups all = table.rowGroups();
        int columns = table.layout().files().getFirst().footer().columns().size();
        int count = Math.min(all.count(), Math.max(MIN_GROUPS, MAX_CHUNKS / Math.max(columns, 1)));
        return IntStream.range(0, count)
                .mapToObj(i -> all.get((int) ((long) i * (all.count() - 1) / Math.max(count - 1, 1))))
                .toList();
    }

    private void addGroup(TableRowGroup group, int field) {
        LeafColumn column = group.file().column(field);
        Footer footer = group.file().footer();
        ColumnMetaData metadata =
                column == null ? null : footer.chunk(group.index(), column).getMeta_data();
        if (column != null && metadata != null) {
            addChunk(new Chunk(footer, group.index(), column, metadata));
        }
    }

    private void addChunk(Chunk chunk) {
        bytes += (double) Math.max(0, chunk.metadata.getTotal_uncompressed_size());
        if (chunk.values() == 0) {
            return;
        }
        chunks.add(new Place(chunk.footer, chunk.group, chunk.column));
        values += (double) chunk.values();
        Statistics statistics = chunk.statistics();
        Scalar low =
                bound(chunk, statistics.isSetMin_value() ? statistics.bufferForMin_value() : statistics.bufferForMin());
        Scalar high =
                bound(chunk, statistics.isSetMax_value() ? statistics.bufferForMax_value() : statistics.bufferForMax());
        if (low == null || high == null || low.compareTo(high) > 0) {
            isBounded = false;
            return;
        }
        int order = max == null ? 1 : low.compareTo(max);
        isClustered &= order >= 0;
        sharedBounds += order == 0 ? 1 : 0;
        min = min == null || low.compareTo(min) < 0 ? low : min;
        max = max == null || high.compareTo(max) > 0 ? high : max;
    }

    private @Nullable Scalar bound(Chunk chunk, @Nullable ByteBuffer stored) {
        if (stored == null) {
            return null;
        }
        byte[] plain = new byte[stored.remaining()];
        stored.get(stored.position(), plain);
        Scalar value = chunk.column.decodeStatistic(plain);
        if (value != null && !value.type().equals(type)) {
            value = Constants.evaluate(
                    new BoundExpr.Call(new Operation.Cast(true), List.of(new BoundExpr.Constant(value)), type));
        }
        boolean isUsable =
                value != null && !value.isNull() && (!type.isFloating() || Double.isFinite(value.asDouble()));
        return isUsable ? value : null;
    }

    private ColumnStatistics finish() {
        double nullFraction = rows == 0 ? 0 : 1 - values / rows;
        return new ColumnStatistics(min, max, distinctValues(), nullFraction, rows == 0 ? 0 : bytes / rows);
    }

    private double distinctValues() {
        if (chunks.isEmpty()) {
            return 0;
        }
        double range = integerRange();
        double counted = distinctFromSample();
        if (Double.isNaN(counted) && Double.isInfinite(range)) {
            return Double.NaN;
        }
        return Math.max(1, Math.min(Double.isNaN(counted) ? range : Math.min(counted, range), scale * values));
    }

    /** How many values fit between the bounds. */
    private double integerRange() {
        if (type.kind() == TypeKind.BOOLEAN) {
            return 2;
        }
        if (!isBounded
                || min == null
                || max == null
                || !type.comparesAsInteger()
                || !min.isNarrow()
                || !max.isNarrow()) {
            return Double.POSITIVE_INFINITY;
        }
        return (double) max.low() - (double) min.low() + 1;
    }

    private double distinctFromSample() {
        int samples = Math.min(SAMPLED_CHUNKS, chunks.size());
        double sampledValues = 0;
        double sampledDistinct = 0;
        double largest = 0;
        for (int i = 0; i < samples; i++) {
            Chunk chunk = chunks.get(i * chunks.size() / samples).load();
            double distinct = distinctIn(chunk);
            sampledValues += (double) chunk.values();
            sampledDistinct += distinct;
            largest = Math.max(largest, distinct);
        }
        if (Double.isNaN(largest) || chunks.size() == 1) {
            return largest;
        }
        if (isBounded && isClustered) {
            // Where most chunks go on with the value of the one before, those in between have few others.
            double unseen = 2 * sharedBounds > chunks.size() && sampledDistinct <= 2 * samples ? 1 : scale;
            return Math.max(largest, unseen * (sampledDistinct / sampledValues * values - sharedBounds));
        }
        return Math.max(largest, extrapolate(sampledDistinct / samples, sampledValues / samples));
    }

    /** Finds the size of the domain from which {@code draws} even draws give {@code distinct} different values. */
    private double extrapolate(double distinct, double draws) {
        double low = distinct;
        double high = scale * values;
        while (high - low > 1e-4 * high) {
            double domain = (low + high) / 2;
            if (domain * -Math.expm1(-draws / domain) < distinct) {
                low = domain;
            } else {
                high = domain;
            }
        }
        return low;
    }

    /** NaN if nothing tells. */
    private double distinctIn(Chunk chunk) {
        if (chunk.statistics().getDistinct_count() > 0) {
            return (double) chunk.statistics().getDistinct_count();
        }
        if (usesDictionary(chunk.metadata) && !hasPlainPages(chunk.metadata)) {
            return chunk.footer.file().isReadByRequests() ? guessDictionarySize(chunk) : dictionarySize(chunk);
        }
        // A writer that uses dictionaries does without one where the values hardly repeat.
        boolean writerUsesDictionaries = chunk.footer
                .chunks(chunk.group)
                .limit(SAMPLED_COLUMNS)
                .anyMatch(other -> other.isSetMeta_data() && usesDictionary(other.getMeta_data()));
        return writerUsesDictionaries ? (double) chunk.values() : Double.NaN;
    }

    private static boolean usesDictionary(ColumnMetaData metadata) {
        return metadata.getEncodings().stream().anyMatch(FooterEstimates::isDictionary);
    }

    private static boolean hasPlainPages(ColumnMetaData metadata) {
        return metadata.isSetEncoding_stats()
                && metadata.getEncoding_stats().stream()
                        .anyMatch(pages ->
                                pages.getPage_type() != PageType.DICTIONARY_PAGE && !isDictionary(pages.getEncoding()));
    }

    private static boolean isDictionary(@Nullable Encoding encoding) {
        return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    }

    /**
     * Spares a request. The dictionary is the part of the chunk that its ids do not take, and those hardly compress. Its
     * entries are taken to be as long as the bounds.
     */
    private static double guessDictionarySize(Chunk chunk) {
        ColumnMetaData metadata = chunk.metadata;
        long stored = metadata.getData_page_offset() - Footer.startOf(metadata);
        long plain = metadata.getTotal_uncompressed_size() - (metadata.getTotal_compressed_size() - stored);
        ByteBuffer low = chunk.statistics().bufferForMin_value();
        ByteBuffer high = chunk.statistics().bufferForMax_value();
        if (stored <= 0 || low == null || high == null) {
            return Double.NaN;
        }
        double entryBytes = (low.remaining() + high.remaining()) / 2.0
                + (metadata.getType() == Type.BYTE_ARRAY ? Integer.BYTES : 0);
        double entries = (double) (Math.max(plain, stored) - USUAL_HEADER_BYTES) / Math.max(entryBytes, 1);
        // Ids that do compress make the dictionary seem larger, but they are only as wide as it needs.
        double idBits = (double) Byte.SIZE * (double) metadata.getTotal_uncompressed_size() / (double) chunk.values();
        return Math.clamp(entries, 1, Math.min((double) chunk.values(), Math.max(Math.pow(2, idBits + 1), (double)
                stored)));
    }

    private double dictionarySize(Chunk chunk) {
        int length = Math.clamp(chunk.metadata.getTotal_compressed_size(), 0, DICTIONARY_HEADER_BYTES);
        try (FileInput input = storage.open(chunk.footer.file())) {
            byte[] start = input.read(Footer.startOf(chunk.metadata), length);
            PageHeader header = Thrift.read(new PageHeader(), new ByteArrayInputStream(start), length);
            return header.isSetDictionary_page_header()
                    ? Math.max(1, header.getDictionary_page_header().getNum_values())
                    : Double.NaN;
        } catch (IOException | RuntimeException unreadable) {
            // The scan reports the fault, if the query needs this chunk at all.
            return Double.NaN;
        }
    }
}
