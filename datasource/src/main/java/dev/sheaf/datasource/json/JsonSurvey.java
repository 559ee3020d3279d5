package dev.sheaf.datasource.json;

import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;

/**
 * What one pass over a whole file learned. Left to itself, Arrow Dataset goes by the first megabyte: it drops the keys
 * that appear later, and fails on a type that changes.
 *
 * @param isPlain whether Arrow Dataset can read the file as it is
 */
record JsonSurvey(StoredFile file, JsonShape shape, long rows, boolean isPlain) {
    static JsonSurvey of(Storage storage, StoredFile file) {
        var shape = new JsonShape(JsonKind.OBJECT);
        JsonRows.Walk walk = JsonRows.walk(storage, file, shape::include);
        return new JsonSurvey(file, shape, walk.rows(), walk.isPlain());
    }
}
