package dev.sheaf.physical.join;

import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One worker's view of a join's build columns: row {@code r} is build row {@code buildRows[r]}. No value is copied, so a
 * column is read only if something uses it.
 */
final class BuildColumns {
    private final int[] buildRows;
    private final Vector[] columns;
    private final List<Indirection> indirections = new ArrayList<>();

    /** A string column whose ids must be looked up for each batch. */
    private static final class Indirection {
        final long[] entryOfBuildRow;
        final int[] ids;

        Indirection(long[] entryOfBuildRow, int[] ids) {
            this.entryOfBuildRow = entryOfBuildRow;
            this.ids = ids;
        }
    }

    BuildColumns(BuildCollector.Collected build, long[] generations, int[] buildRows) {
        this.buildRows = buildRows;
        this.columns = new Vector[generations.length];
        Arrays.setAll(columns, i -> view(build.rows(), i, build.entries().get(i), generations[i]));
    }

    private Vector view(RowBuffer rows, int column, @Nullable RowBuffer entries, long generation) {
        if (entries == null) {
            return new DictionaryVector(rows.column(column), rows.size(), generation, buildRows);
        }
        long[] entryOfBuildRow = ((FixedVector) rows.column(column)).values();
        // With an entry for each row, the column can share its ids with the others, which grouping profits from.
        boolean entryPerRow = entries.size() == rows.size()
                && IntStream.range(0, rows.size()).allMatch(row -> entryOfBuildRow[row] == row);
        int[] ids = entryPerRow ? buildRows : new int[Batch.CAPACITY];
        if (!entryPerRow) {
            indirections.add(new Indirection(entryOfBuildRow, ids));
        }
        return new DictionaryVector(entries.column(0), entries.size(), generation, ids);
    }

    /** The columns, valid at {@code selection}, where the build rows have been filled in. */
    Vector[] at(Selection selection) {
        int[] rows = selection.rows();
        for (Indirection each : indirections) {
            for (int i = 0; i < selection.count(); i++) {
                each.ids[rows[i]] = (int) each.entryOfBuildRow[buildRows[rows[i]]];
            }
        }
        return columns;
    }
}
