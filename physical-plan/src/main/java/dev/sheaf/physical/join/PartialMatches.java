package dev.sheaf.physical.join;

import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Finds the probe rows of {@code (a, b) IN (...)} that NULLs keep from being decided: those that agree with some build row
 * wherever neither has a NULL.
 *
 * <p>Rows are grouped by their <em>pattern</em>, which has a bit for each key that is not NULL. Two groups meet through an
 * index of the build group on the keys that both have. It is made when a worker first needs it, so without NULLs there is none.
 */
final class PartialMatches {
    private final List<JoinKey> keys;
    private final MemoryReservation memory;
    private final RowBuffer build;
    private final long complete;
    private final Set<Long> buildPatterns = new HashSet<>();
    private final Map<Meeting, JoinIndex> indexes = new ConcurrentHashMap<>();

    private record Meeting(long buildPattern, long sharedKeys) {}

    PartialMatches(List<JoinKey> keys, RowBuffer build, MemoryReservation memory) {
        this.keys = keys;
        this.memory = memory;
        this.build = new RowBuffer(
                keys.stream().map(key -> build.column(key.build().index())).toArray(FlatVector[]::new), build.size());
        this.complete = -1L >>> -keys.size();
        this.build.forEachSlice(0, build.size(), (_, columns, rows) -> buildPatterns.addAll(patterns(columns, rows)));
    }

    private Set<Long> patterns(Vector[] columns, Selection rows) {
        if (Arrays.stream(columns).noneMatch(Vector::mayHaveNulls)) {
            return Set.of(complete);
        }
        var patterns = new HashSet<Long>();
        for (int i = 0; i < rows.count(); i++) {
            patterns.add(pattern(columns, rows.rows()[i]));
        }
        return patterns;
    }

    private static long pattern(Vector[] columns, int row) {
        long pattern = 0;
        for (int key = 0; key < columns.length; key++) {
            pattern |= columns[key].isNull(row) ? 0 : 1L << key;
        }
        return pattern;
    }

    private static Selection withPattern(long pattern, Vector[] columns, Selection rows, Selection selected) {
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            selected.rows()[count] = rows.rows()[i];
            count += pattern(columns, rows.rows()[i]) == pattern ? 1 : 0;
        }
        return selected.setCount(count);
    }

    private IntStream keysIn(long pattern) {
        return IntStream.range(0, keys.size()).filter(key -> (pattern >>> key & 1) != 0);
    }

    private Vector[] only(long pattern, Vector[] columns) {
        return keysIn(pattern).mapToObj(key -> columns[key]).toArray(Vector[]::new);
    }

    /** Workers race to make it, because one that waited for a lock would keep its slot from the one that it waits for. */
    private JoinIndex index(Meeting meeting) {
        JoinIndex known = indexes.get(meeting);
        if (known != null) {
            return known;
        }
        MemoryReservation account = memory.child();
        JoinIndex made = newIndex(meeting, account);
        JoinIndex earlier = indexes.putIfAbsent(meeting, made);
        if (earlier == null) {
            return made;
        }
        account.close();
        return earlier;
    }

    private JoinIndex newIndex(Meeting meeting, MemoryReservation account) {
        List<DataType> types = keysIn(meeting.sharedKeys())
                .mapToObj(key -> keys.get(key).build().type())
                .toList();
        var group = new RowBuffer(types, 0, account);
        var selected = new Selection();
        build.forEachSlice(
                0,
                build.size(),
                (_, columns, rows) -> group.append(
                        only(meeting.sharedKeys(), columns),
                        withPattern(meeting.buildPattern(), columns, rows, selected)));
        List<JoinIndex.Key> indexKeys = IntStream.range(0, types.size())
                .mapToObj(i -> new JoinIndex.Key(group.column(i), types.get(i), false))
                .toList();
        JoinIndex index = JoinIndex.create(indexKeys, group.size(), 1, account);
        index.fill(0);
        return index;
    }

    /** One worker's access. */
    final class Probe {
        private final int[] heads = new int[Batch.CAPACITY];
        private final Selection group = new Selection();
        private final Selection hits = new Selection();

        /** Sets the marks of the rows that have a partial match to {@link Marks#UNKNOWN}. */
        void mark(Vector[] probeColumns, Selection rows, byte[] marks) {
            Vector[] columns =
                    keys.stream().map(key -> probeColumns[key.probe().index()]).toArray(Vector[]::new);
            for (long probePattern : patterns(columns, rows)) {
                withPattern(probePattern, columns, rows, group);
                for (long buildPattern : buildPatterns) {
                    long shared = probePattern & buildPattern;
                    if (shared != complete && !group.isEmpty()) {
                        index(new Meeting(buildPattern, shared))
                                .newLookup()
                                .find(only(shared, columns), group, heads, hits);
                        for (int i = 0; i < hits.count(); i++) {
                            marks[hits.rows()[i]] = Marks.UNKNOWN;
                        }
                        group.setDifference(group, hits);
                    }
                }
            }
        }
    }
}
