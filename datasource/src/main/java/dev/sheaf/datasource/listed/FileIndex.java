package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.ZoneChoice;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.storage.Concurrently;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The files of one version of a table, numbered in the order of their groups. Thread-safe. */
final class FileIndex {
    /** Not the number of processors, because a read from slow storage mostly waits. */
    private static final int CONCURRENT_READS = 16;

    record Entry(int number, ListedFile file) {}

    /** What some filters leave. {@code listed} are all the files of the groups that were not {@code unread}. */
    record Choice(List<Entry> left, List<Entry> listed, List<FileGroup> unread) {}

    private final List<FileGroup> groups;
    private final int[] firstNumbers;
    private final Map<Integer, List<Entry>> loaded = new ConcurrentHashMap<>();

    FileIndex(List<? extends FileGroup> groups) {
        this.groups = List.copyOf(groups);
        firstNumbers = new int[groups.size() + 1];
        for (int group = 0; group < groups.size(); group++) {
            firstNumbers[group + 1] = firstNumbers[group] + groups.get(group).fileCount();
        }
    }

    int count() {
        return firstNumbers[groups.size()];
    }

    /** With those that are deleted; or {@link ListedRows#UNCOUNTED}. */
    long rowCount() {
        return groups.stream().anyMatch(group -> group.rowCount() == ListedRows.UNCOUNTED)
                ? ListedRows.UNCOUNTED
                : groups.stream().mapToLong(FileGroup::rowCount).sum();
    }

    List<Entry> all() {
        return load(IntStream.range(0, groups.size()).boxed().toList());
    }

    /** The files that any of some readers may want, each of which has its own conjuncts. */
    Choice choose(List<List<BoundExpr>> readers, ListedColumns columns) {
        BitSet wanted = leftByAny(readers, new LogZones(groups, columns));
        List<Entry> listed = load(wanted.stream().boxed().toList());
        BitSet left = leftByAny(readers, zones(listed, columns));
        wanted.flip(0, groups.size());
        return new Choice(
                left.stream().mapToObj(listed::get).toList(),
                listed,
                wanted.stream().mapToObj(groups::get).toList());
    }

    static LogZones zones(List<Entry> files, ListedColumns columns) {
        return new LogZones(files.stream().map(Entry::file).toList(), columns);
    }

    private static BitSet leftByAny(List<List<BoundExpr>> readers, Zones zones) {
        var left = new BitSet();
        for (int reader = 0; reader < readers.size() && left.cardinality() < zones.count(); reader++) {
            left.or(ZoneChoice.leftBy(readers.get(reader), zones));
        }
        return left;
    }

    private List<Entry> load(List<Integer> wanted) {
        List<Integer> far = wanted.stream()
                .filter(group ->
                        !loaded.containsKey(group) && !groups.get(group).isAtHand())
                .toList();
        if (far.size() > 1) {
            Concurrently.map(far, CONCURRENT_READS, this::entries, _ -> Checkpoint.tick());
        }
        return wanted.stream().map(this::entries).flatMap(List::stream).toList();
    }

    private List<Entry> entries(int group) {
        List<Entry> entries = loaded.get(group);
        if (entries == null) {
            List<? extends ListedFile> files = groups.get(group).files();
            entries = IntStream.range(0, files.size())
                    .mapToObj(i -> new Entry(firstNumbers[group] + i, files.get(i)))
                    .toList();
            loaded.put(group, entries);
        }
        return entries;
    }
}
