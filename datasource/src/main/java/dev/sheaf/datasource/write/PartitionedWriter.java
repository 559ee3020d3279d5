package dev.sheaf.datasource.write;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.ColumnList;
import dev.sheaf.datasource.format.FileFormat;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.write.PendingFolder.Existing;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Writes {@code PARTITION_BY} output in any format: {@code region=east/month=1/data_0.parquet}. Rows wait in memory by
 * partition. When they outgrow their share of the budget, the largest partitions become files, and start anew. So one
 * file is open at a time, however many partitions there are.
 */
public final class PartitionedWriter implements BatchWriter {
    public static final String PARTITION_BY = "partition_by";

    private static final String KEEP_COLUMNS = "write_partition_columns";
    private static final Map<String, Existing> MODES = Map.of(
            "overwrite", Existing.REPLACE_ALL,
            "overwrite_or_ignore", Existing.REPLACE_WRITTEN_PARTITIONS,
            "append", Existing.KEEP);
    private static final long MAX_WAITING_BYTES = 256L << 20;
    private static final int SHARES_OF_BUDGET = 8;

    private final FileFormat format;
    private final List<Field> fields;
    private final List<Integer> keys;
    private final List<Integer> stored;
    private final Map<String, String> fileOptions;
    private final String filePrefix;
    private final MemoryReservation memory;
    private final PendingFolder folder;
    private final Map<List<Scalar>, Partition> waiting = new LinkedHashMap<>();
    private final Selection run = new Selection();
    private long waitingBytes;
    private long rows;

    private record Partition(List<Scalar> key, RowBuffer rows, MemoryReservation memory) {}

    public PartitionedWriter(
            FileFormat format, Path target, List<Field> fields, Map<String, String> given, MemoryReservation owner) {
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
        Existing existing = existing(options);
        filePrefix = existing == Existing.KEEP ? "data_" + UUID.randomUUID() + "_" : "data_";
        folder = new PendingFolder(target, existing);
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

    private static Existing existing(ReadOptions options) {
        List<String> chosen = MODES.keySet().stream()
                .filter(name -> options.flag(name).orElse(false))
                .sorted()
                .toList();
        if (chosen.size() > 1) {
            throw ReadOptions.invalid(chosen.getFirst(), "excludes " + chosen.getLast());
        }
        return chosen.isEmpty() ? Existing.FAIL : Objects.requireNonNull(MODES.get(chosen.getFirst()));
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

    /** Asks the file system which names are free: it may take two partitions for one, if it ignores case. */
    private Path newFile(List<Scalar> key) {
        Path parent = folder.draft();
        for (int i = 0; i < keys.size(); i++) {
            parent =
                    parent.resolve(PartitionNames.folder(fields.get(keys.get(i)).name(), key.get(i)));
        }
        try {
            Files.createDirectories(parent);
        } catch (IOException e) {
            throw folder.failure(e);
        }
        String extension = format.extensions().getFirst();
        if ("gzip".equalsIgnoreCase(fileOptions.get("compression"))
                && format.extensions().contains(extension + ".gz")) {
            extension += ".gz";
        }
        int number = 0;
        while (Files.exists(parent.resolve(filePrefix + number + extension))) {
            number++;
        }
        return parent.resolve(filePrefix + number + extension);
    }

    private List<Field> storedFields() {
        return stored.stream().map(fields::get).toList();
    }

    @Override
    public long finish() {
        if (rows == 0) {
            // Only a format can check its options, and it does so when it starts a file.
            format.create(folder.draft().resolve(filePrefix), storedFields(), fileOptions, memory)
                    .close();
        }
        flushUntil(0);
        folder.publish();
        return rows;
    }

    @Override
    public void close() {
        memory.close();
        folder.close();
    }
}
