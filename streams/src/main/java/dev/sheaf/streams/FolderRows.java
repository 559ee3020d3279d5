package dev.sheaf.streams;

import dev.sheaf.datasource.FileFormats;
import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.runtime.Failures;
import dev.sheaf.storage.DurableFolder;
import dev.sheaf.storage.StoredFile;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
        Path target = folder.resolve(NAME_PREFIX.format(Instant.now()) + UUID.randomUUID() + EXTENSION);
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
                    StoredFile file = folder.version(target);
                    add(segment, file, Failures.guard(() -> open(List.of(file))));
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

    /**
     * Lists the folder, follows the files that were renamed, forgets those that are gone, and returns the new ones, the
     * oldest first. A file that has changed is an error, since summaries cannot give back its old rows.
     */
    List<StoredFile> newFiles() {
        var unclaimed = new LinkedHashMap<String, StoredFile>();
        folder.list(EXTENSION).forEach(file -> unclaimed.put(file.path(), file));
        var missing = new ArrayList<Segment>();
        members.forEach((segment, member) -> {
            if (!unclaimed.remove(member.file().path(), member.file())) {
                missing.add(segment);
            }
        });
        for (Segment segment : missing) {
            follow(segment, Objects.requireNonNull(members.get(segment)), unclaimed);
        }
        return unclaimed.values().stream()
                .sorted(Comparator.comparing(StoredFile::modified))
                .toList();
    }

    private void follow(Segment segment, Member member, Map<String, StoredFile> unclaimed) {
        StoredFile old = member.file();
        Optional<StoredFile> renamed = unclaimed.values().stream()
                .filter(file -> file.equals(new StoredFile(file.path(), old.size(), old.modified(), old.identity())))
                .findFirst();
        if (renamed.isPresent()) {
            unclaimed.remove(renamed.get().path());
            members.put(segment, new Member(renamed.get(), member.fields()));
        } else if (unclaimed.containsKey(old.path())) {
            throw old.error("it changed after stream " + layout.name()
                    + " had taken its rows. Remove it, or create the stream again");
        } else {
            members.remove(segment);
        }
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

    /** A file that has been removed has no rows. */
    @Override
    public List<Table> tables(List<Segment> segments) {
        return tablesOf(
                segments.stream().map(members::get).filter(Objects::nonNull).toList());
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
    public void settle(boolean retain) {}

    @Override
    public void release() {
        members.clear();
    }
}
