package dev.sheaf.datasource.json;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.storage.StoredFile;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Ends a row that is too long while it is read, since the parser and its users hold a row's keys and text on the heap. */
final class RowMeter extends FilterInputStream {
    private final StoredFile file;
    private long rowBytes;

    RowMeter(InputStream text, StoredFile file) {
        super(text);
        this.file = file;
    }

    void startRow() {
        rowBytes = 0;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (rowBytes > TextLength.MAX_BYTES) {
            throw file.error(ErrorKind.RESOURCE, "a row is longer than " + TextLength.LIMIT, null);
        }
        int count = super.read(target, offset, length);
        rowBytes += Math.max(0, count);
        return count;
    }
}
