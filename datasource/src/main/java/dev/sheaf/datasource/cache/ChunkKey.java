package dev.sheaf.datasource.cache;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.storage.StoredFile;

/**
 * Names one column of one part of a file, such as a row group. Equal keys must stand for equal rows.
 *
 * @param column whatever else decides the values, such as the column's place and the options that it is read with
 */
public record ChunkKey(StoredFile file, int part, Object column, DataType type) {}
