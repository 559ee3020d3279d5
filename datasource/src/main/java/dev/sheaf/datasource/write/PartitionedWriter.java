package dev.sheaf.datasource.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.ColumnList;
import dev.sheaf.datasource.format.Compression;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.partition.HiveFolders;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileOutput;
import dev.sheaf.storage.FolderOutput;
import dev.sheaf.storage.WriteMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Writes {@code PARTITION_BY} output in any format: {@code region=east/month=1/data_0.parquet}. Rows wait in memory by
 * partition. When they outgrow their share of the budget, the largest partitions become files, and start anew. So one
 * file is open at a time, however many partitions there are.
 */
public final class PartitionedWriter implements BatchWriter {
    public static final String PARTITION_BY = "partition_by";

    private static final String KEEP_COLUMNS = "write_partition_columns";
    private static final Map<String, WriteMode> MODES = Map.of(
            "overwrite", WriteMode.OVERWRITE,
            "overwrite_or_ignore", WriteMode.OVERWRITE_OR_IGNORE,
            "append", WriteMode.APPEND);
    private static final long MAX_WAITING_BYTES = 256L << 20;
    private static final int SHARES_OF_BUDGET = 8;

    private final FileFormat format;
    private final List<Field> fields;
    private final List<Integer> keys;
    private final List<Integer> stored;
    private final Map<String, String> fileOptions;
    private final String extension;
    private final WriteMode mode;
    private final MemoryReservation memory;
    private final FolderOutput folder;
    private final Map<List<Scalar>, Partition> waiting = new LinkedHashMap<>();
    private final Selection run = new Selection();
    private long waitingBytes;
    private long rows;

    private record Partition(List<Scalar> key, RowBuffer rows, MemoryReservation memory) {}

    public PartitionedWriter(
            FileFormat format,
            Function<WriteMode, FolderOutput> target,
            List<Field> fields,
            Map<String, String> given,
            MemoryReservation owner) {
        ReadOptions options = ReadOptions.ofText(given, List.of());
        this.format = format;
        this.fields = fields;
        keys = ColumnList.positions(PARTITION_BY, options.text(PARTITION_BY).orElse(""), fields);
        boolean keepsKeys = options.flag(KEEP_COLUMNS).orElse(false);
        stored = IntStream.range(0, fields.size())
                .filter(column -> keepsKeys || !keys.contains(column))
                .boxed()
                .toList();
        checkColumns();
        fileOptions = new LinkedHashMap<>(given);
        fileOptions
                .keySet()
                .removeIf(name -> name.equals(PARTITION_BY) || name.equals(KEEP_COLUMNS) || MODES.containsKey(name));
        extension = extension(format, options);
        mode = mode(options);
        folder = target.apply(mode);
        memory = owner.sibling();
    }

    private void checkColumns() {
        if (keys.isEmpty() || stored.isEmpty()) {
            throw ReadOptions.invalid(PARTITION_BY, "must name some of the columns, and leave some for the files");
        }
        for (int key : keys) {
            Field field = fields.get(key);
            if (field.type().isNested()) {
                throw ReadOptions.invalid(PARTITION_BY, "cannot name " + field.name() + ", which is a " + field.type());
            }
        }
    }

    private static WriteMode mode(ReadOptions options) {
        List<String> chosen = MODES.keySet().stream()
                .filter(name -> options.flag(name).orElse(false))
                .sorted()
                .toList();
        if (chosen.size() > 1) {
            throw ReadOptions.invalid(chosen.getFirst(), "excludes " + chosen.getLast());
        }
        return chosen.isEmpty() ? WriteMode.CREATE : Objects.requireNonNull(MODES.get(chosen.getFirst()));
    }

    @Override
    public void write(Batch batch) {
        Vector[] columns = stored.stream().map(batch::column).toArray(Vector[]::new);
        int from = 0;
        while (from < batch.count()) {
            List<Scalar> key = keyAt(batch, from);
            int to = from + 1;
            while (to < batch.count() && keyAt(batch, to).equals(key)) {
                to++;
            }
            append(key, columns, run.setSlice(batch.rows(), from, to - from));
            from = to;
        }
        rows += batch.count();
        long limit = Math.min(MAX_WAITING_BYTES, memory.budgetLimit() / SHARES_OF_BUDGET);
        if (waitingBytes > limit) {
            flushUntil(limit / 2);
        }
    }

    private List<Scalar> keyAt(Batch batch, int index) {
        var key = new ArrayList<Scalar>(keys.size());
        for (int column : keys) {
            key.add(batch.column(column)
                    .get(batch.rows().rows()[index], fields.get(column).type()));
        }
        return key;
    }

    private void append(List<Scalar> key, Vector[] columns, Selection selected) {
        Partition partition = waiting.get(key);
        long before = partition == null ? 0 : partition.memory().held();
        if (partition == null) {
            MemoryReservation own = memory.child();
            List<DataType> types = storedFields().stream().map(Field::type).toList();
            partition = new Partition(key, new RowBuffer(types, selected.count(), own), own);
            waiting.put(key, partition);
        }
        partition.rows().append(columns, selected);
        waitingBytes += partition.memory().held() - before;
    }

    private void flushUntil(long bytes) {
        List<Partition> largestFirst = waiting.values().stream()
                .sorted(Comparator.comparingLong(
                        partition -> -partition.memory().held()))
                .toList();
        for (Partition partition : largestFirst) {
            if (bytes == 0 || waitingBytes > bytes) {
                flush(partition);
            }
        }
    }

    private void flush(Partition partition) {
        RowBuffer buffer = partition.rows();
        try (BatchWriter file = format.create(newFile(partition.key()), storedFields(), fileOptions, memory)) {
            buffer.forEachSlice(0, buffer.size(), (_, columns, live) -> file.write(new Batch(columns, live)));
            file.finish();
        }
        waiting.remove(partition.key());
        waitingBytes -= partition.memory().held();
        partition.memory().close();
    }

    private FileOutput newFile(List<Scalar> key) {
        List<String> folders = IntStream.range(0, keys.size())
                .mapToObj(i -> PartitionNames.folder(fields.get(keys.get(i)).name(), key.get(i)))
                .toList();
        return folder.newFile(folders, extension);
    }

    /** A format that compresses within its files, as Parquet does, has other codecs and no suffix for them. */
    private static String extension(FileFormat format, ReadOptions options) {
        String plain = format.extensions().getFirst();
        return format.extensions().contains(plain + Compression.GZIP.suffix())
                ? plain + Compression.stated(options).orElse(Compression.NONE).suffix()
                : plain;
    }

    /** A table whose files have different keys has no partition columns, so their values would be lost to readers. */
    private void requireSameKeys(String existingFile) {
        Set<String> existing = HiveFolders.of(existingFile).keySet();
        List<String> written = keys.stream().map(key -> fields.get(key).name()).toList();
        if (existing.size() != written.size() || !existing.containsAll(written)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Cannot write " + folder.location() + ": it is partitioned by " + existing + ", not by " + written);
        }
    }

    private List<Field> storedFields() {
        return stored.stream().map(fields::get).toList();
    }

    @Override
    public long finish() {
        if (rows == 0) {
            // Only a format can check its options, and it does so when it starts a file.
            format.create(folder.scratchFile(), storedFields(), fileOptions, memory)
                    .close();
        }
        flushUntil(0);
        if (mode != WriteMode.OVERWRITE) {
            folder.sampleFile().ifPresent(this::requireSameKeys);
        }
        folder.publish();
        return rows;
    }

    @Override
    public void close() {
        memory.close();
        folder.close();
    }
}
