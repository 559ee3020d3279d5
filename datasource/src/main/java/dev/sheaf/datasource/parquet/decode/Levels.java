package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.Nesting;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The levels of one page, which turn row numbers into value numbers. Each entry of a repeated leaf counts as a row. */
final class Levels {
    /** Null if every row has a value. */
    private final @Nullable RunDecoder levels;

    private final int present;
    private final int valueCount;
    /** For {@link #copyTo}. Each is null if all its levels are 0. */
    private final @Nullable RunDecoder definitions;

    private final @Nullable RunDecoder repetitions;
    /** {@code valuesBefore} of the rows before {@code nextRow} have a value. */
    private int nextRow;

    private int valuesBefore;

    private Levels(LevelRuns repetitionRuns, LevelRuns definitionRuns, int rowCount) {
        present = definitionRuns.max();
        RunDecoder counter = definitionRuns.open();
        valueCount = counter == null ? rowCount : counter.count(present, 0, rowCount);
        levels = valueCount == rowCount ? null : definitionRuns.open();
        definitions = definitionRuns.open();
        repetitions = repetitionRuns.open();
    }

    /** Reads the levels of a page, and in version 1 leaves it at the values. */
    static Levels read(PageHeader header, PageReader.Body page, int rowCount, Nesting nesting) {
        if (header.getType() == PageType.DATA_PAGE_V2) {
            return new Levels(
                    new LevelRuns(page.repetitions(), nesting.repetition(), false),
                    new LevelRuns(page.definitions(), nesting.definition(), false),
                    rowCount);
        }
        DataPageHeader details = header.getData_page_header();
        return new Levels(
                LevelRuns.split(
                        page.repetitions(), details.getRepetition_level_encoding(), rowCount, nesting.repetition()),
                LevelRuns.split(
                        page.definitions(), details.getDefinition_level_encoding(), rowCount, nesting.definition()),
                rowCount);
    }

    /** Copies the levels of {@code count} rows from {@code firstRow} to the positions from {@code position}. */
    void copyTo(EntryLevels target, int firstRow, int count, int position) {
        if (definitions != null) {
            definitions.readRange(firstRow, count, target.definitions, position);
        }
        if (repetitions != null) {
            repetitions.readRange(firstRow, count, target.repetitions, position);
        }
    }

    /** The number of rows that are not NULL. */
    int valueCount() {
        return valueCount;
    }

    /**
     * Sets the workspace's picks to the positions {@code rows[from]} to {@code rows[to - 1]}, where position {@code p}
     * is row {@code p + shift} of the page. Rows only move forward from call to call.
     */
    Picks pick(int[] rows, int from, int to, int shift, DecodeSpace workspace) {
        Picks picks = workspace.picks;
        if (levels == null) {
            picks.setAligned(rows, from, to, shift);
            return picks;
        }
        int first = rows[from];
        int end = rows[to - 1] + 1;
        int firstIndex = valuesBefore + levels.count(present, nextRow, first + shift);
        Presence presence = workspace.presence;
        presence.clear();
        levels.mark(present, first + shift, end - first, presence, first);
        int values = presence.count();
        if (values == end - first) {
            picks.setAligned(rows, from, to, firstIndex - first);
        } else {
            picks.setAmongNulls(rows, from, to, presence, firstIndex);
        }
        nextRow = end + shift;
        valuesBefore = firstIndex + values;
        return picks;
    }
}
