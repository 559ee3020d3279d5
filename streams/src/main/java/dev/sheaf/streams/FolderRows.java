package dev.sheaf.streams;

import dev.sheaf.datasource.format.BatchWriter;
import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.DurableFolder;
import dev.sheaf.storage.LocalPaths;
import dev.sheaf.storage.StoredFile;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a stream with a LOCATION: the Parquet files in that folder, and nothing else.
 *
 * <p>An insert is written under a hidden name, forced to the disk and renamed, and then the folder is forced. A crash
 * thus leaves all of its rows or none, and nothing else is stored that could disagree with the files.
 */
final class FolderRows implements OwnRows, FileRows {
    private static final String EXTENSION = ".parquet";
    private static final DateTimeFormatter NAME_PREFIX = DateTimeFormatter.ofPattern(
                    "uuuuMMdd'T'HHmmss.SSSSSS'Z-'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern NAME_OF_INSERT = Pattern.compile("[0-9]{8}T[0-9.]{13}Z-[0-9a-f-]{36}\\.parquet");

    /** A file, with the columns that it stores. */
    private record Member(StoredFile file, List<Field> fields, long rows) {}

    private final List<Integer> requiredFields;
    private final StreamContext context;
    private final DurableFolder folder;
    private final Map<Segment, Member> members = new LinkedHashMap<>();
    private Layout layout;

    /** {@code requiredFields} cannot be NULL, and include the time. */
    FolderRows(Layout layout, List<Integer> requiredFields, String location, StreamContext context) {
        this.layout = layout;
        this.requiredFields = requiredFields;
        this.context = context;
        this.folder = context.formats().folder(location);
        folder.removeAbandonedDrafts();
    }

    private BatchWriter writer(String target, List<Field> fields, Layout stream) {
        return context.formats()
                .create(target, fields, Map.of(), context.budget().reservation("Stream " + stream.name()));
    }

    @Override
    public Draft draft(Layout columns) {
        String target = folder.resolve(NAME_PREFIX.format(Instant.now()) + UUID.randomUUID() + EXTENSION);
        BatchWriter writer = writer(target, columns.fields(), columns);
        return new Draft() {
            @Override
            public void write(Batch batch) {
                writer.write(batch);
            }

            @Override
            public boolean commit(Segment segment) {
                long rows = writer.finish();
                folder.confirm(target);
                try {
                    members.put(segment, new Member(folder.version(target), columns.fields(), rows));
                    return true;
                } catch (SheafException _) {
                    // The rows are safe, and the next look at the folder finds the file like any other new one.
                    return false;
                }
            }

            @Override
            public void close() {
                writer.close();
            }
        };
    }

    @Override
    public Changes refresh() {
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
                        .<NewFile>map(Candidate::new)
                        .toList());
    }

    private final class Candidate implements NewFile {
        private final StoredFile file;
        private @Nullable Table opened;

        Candidate(StoredFile file) {
            this.file = file;
        }

        @Override
        public String name() {
            return file.path();
        }

        @Override
        public Table rows() {
            Table table = opened == null ? open(List.of(file)) : opened;
            layout.requireIn(table, requiredFields);
            opened = table;
            return table;
        }

        /** The footer of an insert's file is to be trusted, and its rows need no cast that could fail. */
        @Override
        public Optional<TimeSpan> knownSpan() {
            Table table = rows();
            if (!isOfInsert(file)
                    || !layout.extendsOrIs(new Layout(layout.name(), table.fields(), layout.timeField()))) {
                return Optional.empty();
            }
            Long count = table.exactRowCount().orElseThrow();
            ExactSummary times = table.exactSummary(layout.timeField());
            boolean hasNoNulls = requiredFields.stream()
                    .allMatch(field -> count.equals(table.exactSummary(field).count()));
            return hasNoNulls && times.min() != null && times.max() != null
                    ? Optional.of(new TimeSpan(times.min().low(), times.max().low()))
                    : Optional.empty();
        }

        @Override
        public void addAs(Segment segment) {
            members.put(
                    segment,
                    new Member(file, rows().fields(), rows().exactRowCount().orElseThrow()));
        }
    }

    private static boolean isOfInsert(StoredFile file) {
        return NAME_OF_INSERT
                .matcher(List.of(LocalPaths.names(file.path())).getLast())
                .matches();
    }

    private Table open(List<StoredFile> files) {
        return context.formats()
                .named("parquet")
                .open(new FileSet(folder.storage(), List.of(folder.location()), files), ReadOptions.NONE);
    }

    @Override
    public Supplier<List<Table>> snapshot() {
        List<List<StoredFile>> groups = filesOf(segments());
        Layout columns = layout;
        return () -> tablesOf(groups, columns);
    }

    @Override
    public List<Table> tables(List<Segment> segments) {
        return tablesOf(filesOf(segments), layout);
    }

    private List<Table> tablesOf(List<List<StoredFile>> groups, Layout columns) {
        return groups.isEmpty()
                ? List.of(new TimedTable(columns, List.of()))
                : groups.stream().map(this::open).toList();
    }

    private List<List<StoredFile>> filesOf(List<Segment> segments) {
        return grouped(segments).stream()
                .map(group ->
                        group.stream().map(segment -> member(segment).file()).toList())
                .toList();
    }

    /** Files that store the same columns make one table, so that each is cast just as it was when it was checked. */
    @Override
    public Collection<List<Segment>> grouped(List<Segment> segments) {
        var alike = new LinkedHashMap<List<Field>, List<Segment>>();
        segments.forEach(segment -> alike.computeIfAbsent(member(segment).fields(), _ -> new ArrayList<>())
                .add(segment));
        return alike.values();
    }

    private Member member(Segment segment) {
        Member member = members.get(segment);
        if (member == null) {
            throw new SheafException(
                    ErrorKind.FILE, "A file of stream " + layout.name() + " changed while the statement ran");
        }
        return member;
    }

    @Override
    public long rowCount(Segment segment) {
        return member(segment).rows();
    }

    /** Writes each file anew without the rows at these positions. The next {@link #refresh} finds what has changed. */
    void delete(Map<Segment, BitSet> positions) {
        for (Segment segment : positions.keySet()) {
            StoredFile file = member(segment).file();
            // Another program's file may have types and metadata that would not come through.
            if (!isOfInsert(file)) {
                throw new SheafException(
                        ErrorKind.UNSUPPORTED,
                        "DELETE cannot change '" + file.path() + "', which no insert into stream " + layout.name()
                                + " wrote");
            }
        }
        positions.forEach((segment, deleted) -> rewrite(member(segment), deleted));
        folder.force();
    }

    private void rewrite(Member member, BitSet deleted) {
        String path = member.file().path();
        if (deleted.cardinality() == member.rows()) {
            folder.remove(path);
            return;
        }
        var stored = new Layout(layout.name(), member.fields(), 0);
        var survivors = new Survivors(deleted);
        try (BatchWriter writer = writer(path, member.fields(), layout)) {
            context.run(stored.planOf(Layout.scan(open(List.of(member.file())))), batch -> {
                Batch rest = survivors.ofNext(batch);
                if (rest.count() > 0) {
                    writer.write(RowBuffer.copyOf(rest, stored.types(), MemoryReservation.unbudgeted()));
                }
            });
            writer.finish();
        }
    }

    @Override
    public List<Segment> segments() {
        return List.copyOf(members.keySet());
    }

    @Override
    public void widen(Layout next) {
        layout = next;
    }

    @Override
    public void release() {
        members.clear();
    }
}
