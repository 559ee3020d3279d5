package dev.sheaf.xlsx;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.storage.StoredFile;

/**
 * Watches a workbook's XML for what the library neither checks nor tells. A long row, a far column or the number of a
 * string that does not exist would each make it take any amount of memory.
 */
final class SheetGauge {
    private static final long END_OF_ROW = word("row>");
    private static final long START_OF_ADDRESS = word(" r=\"");
    private static final long TEXT_RESULT = word(" t=\"str\"");
    private static final long SHARED_STRING = word(" t=\"s\"");
    private static final long ISO_DATE = word(" t=\"d\"");
    private static final long STRING = word("<si");
    private static final long PREFIXED_STRING = word(":si");
    private static final long END_OF_CELL = word("c>");
    private static final long END_OF_EMPTY = word("/>");
    private static final int MAX_COLUMN_LETTERS = 3;

    private final StoredFile file;

    /** The last bytes read, the latest lowest, with either quote as a double one. */
    private long recent;

    private boolean isInTag;

    /** Those of the address being read, or -1. */
    private int letters = -1;

    /** The number of the shared string being read, or -1. */
    private long stringNumber = -1;

    private long stringsNeeded;
    private long strings;
    private long rowLength;
    private long longestRow;
    private boolean hasTextResults;

    SheetGauge(StoredFile file) {
        this.file = file;
    }

    private static long word(String text) {
        return text.chars().asLongStream().reduce(0, (word, next) -> (word << Byte.SIZE) | next);
    }

    /** Whether a tag has just had these bytes. */
    private boolean saw(long word) {
        int unused = Long.numberOfLeadingZeros(word) & -Byte.SIZE;
        return (recent ^ word) << unused == 0;
    }

    private void remember(byte next) {
        recent = (recent << Byte.SIZE) | (next == '\'' ? '"' : next & 0xFF);
    }

    void takeStrings(byte[] xml, int count) {
        for (int i = 0; i < count; i++) {
            remember(xml[i]);
            strings += saw(STRING) || saw(PREFIXED_STRING) ? 1 : 0;
        }
    }

    void takeSheet(byte[] xml, int count) {
        for (int i = 0; i < count; i++) {
            byte next = xml[i];
            rowLength++;
            remember(next);
            if (isInTag) {
                takeWithinTag(next);
            } else if (stringNumber >= 0 && next >= '0' && next <= '9') {
                stringNumber = Math.min(10 * stringNumber + next - '0', Integer.MAX_VALUE);
                stringsNeeded = Math.max(stringsNeeded, stringNumber + 1);
            }
            isInTag = next == '<' || (isInTag && next != '>');
        }
    }

    private void takeWithinTag(byte next) {
        if (saw(END_OF_ROW)) {
            longestRow = Math.max(longestRow, rowLength);
            rowLength = 0;
        }
        stringNumber = saw(SHARED_STRING) ? 0 : saw(END_OF_CELL) || saw(END_OF_EMPTY) ? -1 : stringNumber;
        letters = saw(START_OF_ADDRESS) ? 0 : letters >= 0 && next >= 'A' ? letters + 1 : -1;
        if (letters > MAX_COLUMN_LETTERS) {
            throw SheetRows.beyondLimits(file);
        }
        if (saw(ISO_DATE)) {
            throw file.error(
                    ErrorKind.UNSUPPORTED,
                    "it has the dates of Strict Open XML. Save it as an ordinary workbook",
                    null);
        }
        hasTextResults |= saw(TEXT_RESULT);
    }

    boolean lacksStrings() {
        return stringsNeeded > strings;
    }

    boolean hasTextResults() {
        return hasTextResults;
    }

    long longestRow() {
        return Math.max(longestRow, rowLength);
    }
}
