package dev.sheaf.datasource.parquet.meta;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;

/** A column of one file, or a part of one. */
public sealed interface FileColumn
        permits LeafColumn, NestedColumn, FileColumn.Constant, FileColumn.RowIds, FileColumn.Unsupported {
    String name();

    /** Its SQL type in this file, which a table of several files may widen. */
    DataType type();

    /** A column that the file does not store, and that has one value in all its rows: a partition's, or a default. */
    record Constant(String name, Scalar value) implements FileColumn {
        @Override
        public DataType type() {
            return value.type();
        }
    }

    /** The numbers of the file's rows, deleted ones included, counted from {@code first}. */
    record RowIds(String name, long first) implements FileColumn {
        @Override
        public DataType type() {
            return DataType.BIGINT;
        }
    }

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
