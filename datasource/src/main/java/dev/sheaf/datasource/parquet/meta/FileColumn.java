package dev.sheaf.datasource.parquet.meta;

/** A top-level column of one file. */
public sealed interface FileColumn permits LeafColumn, FileColumn.Unsupported {
    String name();

    /** A column that cannot be read. {@code reason} completes "column x ...". */
    record Unsupported(String name, String reason) implements FileColumn {}
}
