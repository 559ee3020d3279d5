package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.error.ErrorKind;
import org.jspecify.annotations.Nullable;

/** A page that cannot be decoded. {@link ColumnReader} reports it with the names of the file and the column. */
final class PageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorKind kind;

    PageException(ErrorKind kind, String reason, @Nullable Throwable cause) {
        super(reason, cause);
        this.kind = kind;
    }

    static PageException corrupt(String reason) {
        return corrupt(reason, null);
    }

    static PageException corrupt(String reason, @Nullable Throwable cause) {
        return new PageException(ErrorKind.FILE, "is corrupt: " + reason, cause);
    }

    static PageException unsupported(String feature) {
        return new PageException(ErrorKind.UNSUPPORTED, "uses " + feature + ", which is not supported", null);
    }

    ErrorKind kind() {
        return kind;
    }
}
