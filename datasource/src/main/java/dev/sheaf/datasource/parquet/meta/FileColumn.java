package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.DataType;

/** A column of one file, or a part of one. */
public sealed interface FileColumn permits LeafColumn, NestedColumn, FileColumn.Unsupported {
    String name();

    /** Its SQL type in this file, which a table of several files may widen. */
    DataType type();

    /** A column that cannot be read. {@code reason} completes "column x ...". */
    record Unsupported(String name, String reason, ErrorKind kind) implements FileColumn {
        Unsupported(String name, String reason) {
            this(name, reason, ErrorKind.UNSUPPORTED);
        }

        @Override
        public DataType type() {
            return DataType.BLOB;
        }
    }
}
