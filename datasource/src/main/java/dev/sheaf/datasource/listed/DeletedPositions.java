package dev.sheaf.datasource.listed;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.BitSet;

/** Gathers {@link ListedFile#deletedRows} from positions that come unchecked from a log. */
public final class DeletedPositions {
    private final String file;
    private final long rowCount;
    private final BitSet rows = new BitSet();

    /** The count may be {@link ListedRows#UNCOUNTED}. */
    public DeletedPositions(String file, long rowCount) {
        this.file = file;
        this.rowCount = rowCount;
    }

    public void add(long position) {
        if (position < 0 || (rowCount != ListedRows.UNCOUNTED && position >= rowCount)) {
            throw refusal(ErrorKind.FILE, position, "which it does not have");
        }
        if (position >= Integer.MAX_VALUE) {
            throw refusal(ErrorKind.RESOURCE, position, "and the limit is " + (Integer.MAX_VALUE - 1));
        }
        rows.set((int) position);
    }

    private SheafException refusal(ErrorKind kind, long position, String reason) {
        return new SheafException(
                kind, "Cannot read '" + file + "': its table deletes the row at position " + position + ", " + reason);
    }

    public BitSet rows() {
        return rows;
    }
}
