package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.parquet.ParquetTable;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates for a whole listed table, from its log and from the footers of some files that one scan will read anyway.
 * Where those are all its files, they are the estimates of plain Parquet. Thread-safe.
 */
final class ListedEstimates {
    private static final int SAMPLED_FILES = 32;

    /** A column with this many values for each row of the sample is taken to go on having new ones. */
    private static final double RARELY_REPEATS = 0.1;

    private final FileIndex files;
    private final ListedColumns columns;
    private final FileIndex.Choice choice;
    private final List<FileIndex.Entry> sampled;
    private final @Nullable ParquetTable sample;
    private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();

    ListedEstimates(ListedVersion version, ListedColumns columns, List<BoundExpr> filters) {
        this.files = version.files();
        this.columns = columns;
        choice = files.choose(List.of(filters), columns);
        List<FileIndex.Entry> left = choice.left();
        int count = Math.min(left.size(), SAMPLED_FILES);
        sampled = IntStream.range(0, count)
                .mapToObj(i -> left.get((int) ((long) i * (left.size() - 1) / Math.max(count - 1, 1))))
                .toList();
        sample = sampled.isEmpty() ? null : tryToOpen(version, sampled, columns);
    }

    private static @Nullable ParquetTable tryToOpen(
            ListedVersion version, List<FileIndex.Entry> files, ListedColumns columns) {
        try {
            return version.open(files, columns);
        } catch (SheafException e) {
            if (e.kind() != ErrorKind.FILE) {
                throw e;
            }
            // The scan reports the fault, unless a dynamic filter spares it the file.
            return null;
        }
    }

    /** The table itself, if the sample is all of it. */
    Optional<ParquetTable> whole() {
        return Optional.ofNullable(sampled.size() == files.count() ? sample : null);
    }

    boolean isRemote() {
        return sample != null && sample.isRemote();
    }

    OptionalDouble rowCount() {
        if (sample == null) {
            return OptionalDouble.empty();
        }
        boolean goesByFiles = files.rowCount() == ListedRows.UNCOUNTED;
        double all = goesByFiles ? files.count() : (double) files.rowCount();
        double seen = goesByFiles
                ? sampled.size()
                : sampled.stream()
                        .mapToDouble(entry -> (double) entry.file().rowCount())
                        .sum();
        return sample.rowCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(sample.rowCount() * all / seen);
    }

    ColumnStatistics statistics(int field) {
        return statistics.computeIfAbsent(field, this::estimate);
    }

    private ColumnStatistics estimate(int field) {
        if (sample == null) {
            return ColumnStatistics.UNKNOWN;
        }
        List<Scalar> constants = constants(field);
        if (!constants.isEmpty()) {
            ColumnStatistics listed = ColumnStatistics.of(constants);
            return extend(listed, field, listed.distinctCount() * files.count() / constants.size());
        }
        ColumnStatistics seen = sample.statistics(field);
        if (whole().isPresent()) {
            return seen;
        }
        double scaled = seen.distinctCount() * rowCount().orElse(0) / Math.max(sample.rowCount(), 1);
        boolean keepsGrowing = seen.distinctCount() >= RARELY_REPEATS * sample.rowCount();
        return extend(keepsGrowing ? withDistinct(seen, scaled) : seen, field, scaled);
    }

    /** The field's value in each file whose entry was read, or none unless each has one. */
    private List<Scalar> constants(int field) {
        var values = new ArrayList<Scalar>();
        for (int i = 0; field < columns.columns().size() && i < choice.listed().size(); i++) {
            ListedField column = columns.columns().get(field);
            Scalar value = choice.listed().get(i).file().constant(column);
            if (value == null || !value.type().equals(column.type())) {
                return List.of();
            }
            values.add(value);
        }
        return values;
    }

    /** Takes in the log's bounds for the rest. Where some lie apart from all that was seen, so do their values. */
    private ColumnStatistics extend(ColumnStatistics seen, int field, double distinctIfApart) {
        Scalar min = seen.min();
        Scalar max = seen.max();
        if (min == null || max == null) {
            return seen;
        }
        List<ListedRows> all = Stream.concat(
                        choice.listed().stream().map(FileIndex.Entry::file), choice.unread().stream())
                .toList();
        boolean liesApart = false;
        for (Bounds bounds : new LogZones(all, columns).bounds(field)) {
            Range range =
                    bounds.ranges().isEmpty() ? Range.ALL : bounds.ranges().getFirst();
            if (range.min() != null && range.max() != null && !Range.isNan(range.max())) {
                liesApart |= range.min().compareTo(Objects.requireNonNull(seen.max())) > 0
                        || range.max().compareTo(Objects.requireNonNull(seen.min())) < 0;
                min = range.min().compareTo(min) < 0 ? range.min() : min;
                max = range.max().compareTo(max) > 0 ? range.max() : max;
            }
        }
        return new ColumnStatistics(
                min, max, liesApart ? distinctIfApart : seen.distinctCount(), seen.nullFraction(), seen.bytesPerRow());
    }

    private static ColumnStatistics withDistinct(ColumnStatistics seen, double count) {
        return new ColumnStatistics(seen.min(), seen.max(), count, seen.nullFraction(), seen.bytesPerRow());
    }
}
