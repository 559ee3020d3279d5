package dev.sheaf.datasource.memory;

import dev.sheaf.datasource.held.ChunkEncoder;
import dev.sheaf.datasource.held.ChunkWindows;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.BitSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Deletes or replaces some rows of one row group, a column at a time.
 *
 * @param changed the rows, counted within the group
 * @param replacements null to delete them
 * @param firstReplacement the position in {@code replacements} of the row for the first changed one
 */
record RowGroupEdit(
        TableSpace space,
        MemoryRowGroup group,
        BitSet changed,
        @Nullable RowGroupList replacements,
        long firstReplacement) {
    /** Replacements are compared with the old values, to find the columns that stay, if at most one row in this many changes. */
    private static final int ROWS_PER_COMPARISON = 8;

    /** Adds what becomes of the group: nothing if it is all deleted, and several groups if it has too much text for one. */
    void addTo(TableBuilder table) {
        long gainedText = replacements == null
                ? 0
                : replacements.textBytes(firstReplacement, firstReplacement + changed.cardinality());
        long pieces = Math.max(group.textBytes(), gainedText) / space.maxGroupText();
        int step = (int) Math.ceilDiv(group.rows(), Math.max(pieces, 1));
        for (int from = 0; from < group.rows(); from += step) {
            addRange(from, Math.min(from + step, group.rows()), table);
        }
    }

    private void addRange(int from, int to, TableBuilder table) {
        int rows = to - from - (replacements == null ? changed.get(from, to).cardinality() : 0);
        if (rows > 0) {
            table.add(MemoryRowGroup.of(
                    space.types().size(),
                    rows,
                    field -> rows == group.rows() && keeps(field) ? group.share(field) : edit(field, from, to, rows)));
        }
    }

    private boolean keeps(int field) {
        if (replacements == null || changed.cardinality() * ROWS_PER_COMPARISON > group.rows()) {
            return false;
        }
        long next = firstReplacement;
        for (int row = changed.nextSetBit(0); row >= 0; row = changed.nextSetBit(row + 1)) {
            if (!group.chunk(field).get(row).equals(replacements.value(next++, field))) {
                return false;
            }
        }
        return true;
    }

    private TableChunk edit(int field, int from, int to, int rows) {
        DataType type = space.types().get(field);
        try (MemoryReservation scratch = space.account().sibling()) {
            var encoder = new ChunkEncoder(type, rows, scratch);
            var oldRows = new ChunkWindows(field + 1, scratch);
            var newRows = new ChunkWindows(field + 1, scratch);
            long next = firstReplacement + changed.get(0, from).cardinality();
            for (int first = from; first < to; first += Batch.CAPACITY) {
                Checkpoint.tick();
                Selection all = Selection.first(Math.min(to - first, Batch.CAPACITY));
                Vector values = oldRows.read(field, group.chunk(field), first, all);
                BitSet marks = changed.get(first, first + all.count());
                if (marks.isEmpty()) {
                    encoder.append(values, all);
                    continue;
                }
                Selection edited = selectionOf(marks);
                Selection kept = new Selection().setDifference(all, edited);
                if (replacements == null) {
                    encoder.append(values, kept);
                    continue;
                }
                try (MemoryReservation batchMemory = scratch.sibling()) {
                    FlatVector merged = FlatVector.allocate(type, all.count(), batchMemory);
                    merged.assign(values, kept);
                    replacements.read(field, next, next + edited.count(), newRows, new Scatter(edited, merged));
                    encoder.append(merged, all);
                }
                next += edited.count();
            }
            return new TableChunk(encoder.finish(), space);
        }
    }

    private static Selection selectionOf(BitSet marks) {
        var selection = new Selection();
        int count = 0;
        for (int row = marks.nextSetBit(0); row >= 0; row = marks.nextSetBit(row + 1)) {
            selection.rows()[count++] = row;
        }
        return selection.setCount(count);
    }

    /** Puts the values of dense batches, one after another, at some positions of a vector. */
    private static final class Scatter implements BiConsumer<Vector, Selection> {
        private final Selection positions;
        private final FlatVector target;
        private int done;

        Scatter(Selection positions, FlatVector target) {
            this.positions = positions;
            this.target = target;
        }

        @Override
        public void accept(Vector values, Selection rows) {
            Selection places = new Selection().setSlice(positions, done, rows.count());
            var ids = new int[places.end()];
            for (int i = 0; i < rows.count(); i++) {
                ids[places.rows()[i]] = values.ids()[i];
            }
            target.assign(DictionaryVector.view(values.base(), ids), places);
            done += rows.count();
        }
    }
}
