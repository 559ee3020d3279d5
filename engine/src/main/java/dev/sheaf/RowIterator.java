package dev.sheaf;

import dev.sheaf.engine.result.QueryOutput;
import dev.sheaf.engine.result.RowCursor;
import java.util.Iterator;
import java.util.NoSuchElementException;

final class RowIterator implements Iterator<Row> {
    private final RowCursor cursor;
    private boolean isOnUnreadRow;

    RowIterator(QueryOutput output) {
        cursor = new RowCursor(output);
    }

    @Override
    public boolean hasNext() {
        if (!isOnUnreadRow) {
            isOnUnreadRow = cursor.advance();
        }
        return isOnUnreadRow;
    }

    @Override
    public Row next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        isOnUnreadRow = false;
        return new Row(cursor.current());
    }
}
