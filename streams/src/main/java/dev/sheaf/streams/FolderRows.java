package dev.sheaf.streams;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.DurableFolder;
import dev.sheaf.storage.StoredFile;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The rows of a stream with a LOCATION: the Parquet files in that folder, and nothing else.
 *
 * <p>An insert is written under a hidden name, forced to the disk and renamed, and then the folder is forced. A crash
 * thus leaves all of its rows or none, and nothing else is stored that could disagree with the files. They are never
 * dropped, since summaries are rebuilt from them.
 */
final class FolderRows implements RawRows {
    private static final String EXTENSION = ".parquet";
    private static final DateTimeFormatter NAME_PREFIX = DateTimeFormatter.ofPattern(
                    "uuuuMMdd'T'HHmmss.SSSSSS'Z-'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final ReadOptions STORED_COLUMNS_ONLY =
            ReadOptions.ofText(Map.of("hive_partitioning", "false"), List.of());

    /** A file, with the columns that it stores. */
    private record Member(StoredFile file, List<Field> fields) {}

    /** @param added the oldest first */
    record Changes(Set<Segment> gone, List<StoredFile> added) {}

    private final Layout layout;
    private final FileFormats formats;
    private final DurableFolder folder;
    private final MemoryBudget budget;
    private final Map<Segment, Member> members = new LinkedHashMap<>();

    FolderRows(Layout layout, String location, FileFormats formats, MemoryBudget budget) {
        this.layout = layout;
        this.formats = formats;
        this.folder = formats.folder(location);
        this.budget = budget;
    }

    @Override
    public Draft draft() {
        String target = folder.resolve(NAME_PREFIX.format(Instant.now()) + UUID.randomUUID() + EXTENSION);
        BatchWriter writer =
                formats.create(target, layout.fields(), Map.of(), budget.reservation("Stream " + layout.name()));
        return new Draft() {
            @Override
            public void write(Batch batch) {
                writer.write(batch);
            }

            @Override
            public void commit(Segment segment) {
                writer.finish();
                folder.confirm(target);
                try {
                    members.put(segment, new Member(folder.version(target), layout.fields()));
                } catch (SheafException _) {
                    // The rows are safe, and the next look at the folder finds the file like any other new one.
                }
            }

            @Override
            public void close() {
                writer.close();
            }
        };
    }

    /** Lists the folder and forgets the files that are gone. One that has moved or changed is both gone and added. */
    Changes refresh() {
        var listed = new LinkedHashSet<>(folder.list(EXTENSION));
        var gone = new HashSet<Segment>();
        members.forEach((segment, member) -> {
            if (!listed.remove(member.file())) {
                gone.add(segment);
            }
        });
        members.keySet().removeAll(gone);
        return new Changes(
                gone,
                listed.stream()
                        .sorted(Comparator.comparing(StoredFile::modified))
                        .toList());
    }

    Table open(List<StoredFile> files) {
        return formats.open(files.stream().map(StoredFile::path).toList(), "parquet", STORED_COLUMNS_ONLY);
    }

    /** {@code table} is the file, as {@link #open} gave it. */
    void add(Segment segment, StoredFile file, Table table) {
        members.put(segment, new Member(file, table.fields()));
    }

    boolean holds(Segment segment) {
        return members.containsKey(segment);
    }

    @Override
    public Supplier<List<Table>> snapshot() {
        List<Member> all = List.copyOf(members.values());
        return () -> tablesOf(all);
    }

    @Override
    public List<Table> tables(List<Segment> segments) {
        return tablesOf(segments.stream()
                .map(segment -> Objects.requireNonNull(members.get(segment)))
                .toList());
    }

    /** Files that store the same columns make one table, so that each is cast just as it was when it was checked. */
    private List<Table> tablesOf(List<Member> chosen) {
        var alike = new LinkedHashMap<List<Field>, List<StoredFile>>();
        chosen.forEach(member ->
                alike.computeIfAbsent(member.fields(), _ -> new ArrayList<>()).add(member.file()));
        return alike.isEmpty()
                ? List.of(new TimedTable(layout, List.of()))
                : alike.values().stream().map(this::open).toList();
    }

    @Override
    public List<Segment> segments() {
        return List.copyOf(members.keySet());
    }

    @Override
    public TimeSpan dropped() {
        return TimeSpan.EMPTY;
    }

    @Override
    public void settle(long dropThrough) {}

    @Override
    public void release() {
        members.clear();
    }
}
