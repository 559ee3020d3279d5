package dev.sheaf.physical.join;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks the matching pairs of one probe batch, a batch of pairs at a time.
 *
 * <p>If the build keys are unique, there is one batch, and pair {@code p} sits at the position of its probe row, so the
 * probe columns pass untouched. Otherwise pairs are numbered from zero and the probe columns become views. No value is
 * copied either way.
 */
final class Matches {
    private static final int[] IDENTITY = Selection.first(0).rows();

    private final List<JoinKey> keys;
    private final JoinTable table;
    private final JoinIndex.Lookup lookup;
    private final BuildRanges.@Nullable Candidates ranges;
    private final @Nullable RowFilter residual;
    private final boolean inPlace;
    private final Selection hits = new Selection();
    /** For each probe row, the next build row of its chain, or its next position among the ranges. */
    private final int[] cursors = new int[Batch.CAPACITY];

    private final int[] probeRows;
    private final int[] buildRows;
    private final BuildColumns buildColumns;
    private final List<int[]> composedIds = new ArrayList<>();
    private Vector[] probeColumns = {};
    private Vector[] columns = {};
    private Selection pairs = hits;

    // Passes over the first `active` hits. Those with candidates left move up to the first `unfinished` places.
    private int active;
    private int position;
    private int unfinished;
    private int quota;

    Matches(HashJoinExec join, JoinTable table, MemoryReservation memory) {
        this.keys = join.keys();
        this.table = table;
        this.lookup = table.index().newLookup();
        this.ranges = table.newRangeCandidates(memory);
        this.residual = join.residual() == null ? null : RowFilter.compile(join.residual(), memory);
        this.inPlace = !table.index().hasDuplicates();
        this.probeRows = inPlace ? IDENTITY : memory.ints(Batch.CAPACITY);
        this.buildRows = inPlace ? cursors : memory.ints(Batch.CAPACITY);
        this.buildColumns = table.columns(buildRows);
    }

    /**
     * Looks the batch up, and returns the rows whose keys are present.
     *
     * @param firstMatchSuffices tries few candidates for each row at first, in the hope of a {@link #settle}
     */
    Selection start(Batch batch, boolean firstMatchSuffices) {
        var keyColumns = new Vector[keys.size()];
        Arrays.setAll(keyColumns, i -> batch.column(keys.get(i).probe().index()));
        lookup.find(keyColumns, batch.rows(), cursors, hits);
        probeColumns = batch.columns();
        if (ranges != null) {
            ranges.start(probeColumns, hits, cursors);
        }
        active = hits.count();
        position = 0;
        unfinished = 0;
        quota = firstMatchSuffices ? 1 : Batch.CAPACITY;
        return hits;
    }

    /** Until {@link #next}, in a join without ranges: the first build row with the key of each hit. */
    int[] heads() {
        return cursors;
    }

    /** Moves on to the next candidates, of which there may be no matching pair. Returns false at the end. */
    boolean next() {
        Selection candidates = inPlace ? hits : Selection.first(expand());
        if (active == 0) {
            return false;
        }
        columns = join(inPlace ? probeColumns : gatherProbeColumns(candidates.count()), candidates);
        pairs = residual == null ? candidates : residual.select(columns, candidates);
        active = inPlace ? 0 : active;
        return true;
    }

    /** Skips the remaining candidates of the probe row of {@code pair}. */
    void settle(int pair) {
        cursors[probeRows[pair]] = JoinIndex.END;
    }

    boolean isInPlace() {
        return inPlace;
    }

    /** The probe columns, then the build columns. */
    Vector[] columns() {
        return columns;
    }

    Selection pairs() {
        return pairs;
    }

    int[] probeRows() {
        return probeRows;
    }

    int[] buildRows() {
        return buildRows;
    }

    /** The probe batch's own columns, then the build columns at {@link #buildRows}. */
    Batch unexpanded(Selection rows) {
        return new Batch(join(probeColumns, rows), rows);
    }

    private Vector[] join(Vector[] probe, Selection rows) {
        Vector[] build = buildColumns.at(rows);
        Vector[] joined = Arrays.copyOf(probe, probe.length + build.length, Vector[].class);
        System.arraycopy(build, 0, joined, probe.length, build.length);
        return joined;
    }

    /** Fills the pair arrays and returns how many it filled: none only if no hit is active any more. */
    private int expand() {
        int count = 0;
        while (count == 0 && active > 0) {
            if (position == active) {
                active = unfinished;
                position = 0;
                unfinished = 0;
                quota = Math.min(2 * quota, Batch.CAPACITY);
            }
            count = continuePass(hits.rows(), table.index().next());
        }
        return count;
    }

    private int continuePass(int[] rows, int[] next) {
        int count = 0;
        for (; position < active; position++) {
            int row = rows[position];
            int candidate = cursors[row];
            for (int limit = Math.min(count + quota, Batch.CAPACITY);
                    candidate != JoinIndex.END && count < limit;
                    count++) {
                probeRows[count] = row;
                buildRows[count] = ranges == null ? candidate : ranges.buildRow(candidate);
                candidate = ranges == null ? next[candidate] : ranges.next(row, candidate);
            }
            cursors[row] = candidate;
            if (candidate != JoinIndex.END) {
                if (count == Batch.CAPACITY) {
                    break;
                }
                rows[unfinished++] = row;
            }
        }
        return count;
    }

    /** Columns that shared their ids still do, so each distinct array of ids is composed once. */
    private Vector[] gatherProbeColumns(int count) {
        var gathered = new Vector[probeColumns.length];
        var composed = new IdentityHashMap<int[], int[]>();
        for (int i = 0; i < gathered.length; i++) {
            gathered[i] = switch (probeColumns[i]) {
                case ConstantVector constant -> constant;
                case FlatVector flat -> DictionaryVector.view(flat, probeRows);
                case DictionaryVector dictionary ->
                    dictionary.withIds(
                            composed.computeIfAbsent(dictionary.ids(), ids -> compose(ids, count, composed.size())));
            };
        }
        return gathered;
    }

    private int[] compose(int[] ids, int count, int slot) {
        if (slot == composedIds.size()) {
            composedIds.add(new int[Batch.CAPACITY]);
        }
        int[] result = composedIds.get(slot);
        for (int pair = 0; pair < count; pair++) {
            result[pair] = ids[probeRows[pair]];
        }
        return result;
    }
}
