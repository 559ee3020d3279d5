package dev.sheaf;

import dev.sheaf.database.result.BatchRow;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.database.result.RowCursor;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;

final class RowIterator<T> implements Iterator<T> {
    private final RowCursor cursor;
    private final Function<BatchRow, T> mapper;
    private boolean isOnUnreadRow;

    RowIterator(QueryOutput output, Function<BatchRow, T> mapper) {
        this.mapper = mapper;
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
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        isOnUnreadRow = false;
        return mapper.apply(cursor.current());
    }
}
