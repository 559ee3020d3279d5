package dev.sheaf.datasource.json;

import dev.sheaf.datasource.arrow.ArrowFile;
import dev.sheaf.datasource.dataset.DatasetReader;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.storage.Storage;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A surveyed file, read with the columns of its whole table. */
record JsonFile(Storage storage, JsonSurvey survey, List<JsonColumn> sources, List<Column> columns)
        implements ArrowFile {
    @Override
    public StoredFile file() {
        return survey.file();
    }

    @Override
    public OptionalLong rowCount() {
        return OptionalLong.of(survey.rows());
    }

    @Override
    public int sections() {
        return survey.rows() == 0 ? 0 : 1;
    }

    @Override
    public ArrowReader open(int section, List<Integer> wanted, BufferAllocator allocator) throws IOException {
        var shapes = new LinkedHashMap<String, JsonShape>();
        wanted.stream().map(sources::get).forEach(column -> shapes.put(column.key(), column.shape()));
        var schema = new Schema(shapes.entrySet().stream()
                .map(column -> column.getValue().arrowField(column.getKey()))
                .toList());
        if (canBeReadInPlace(shapes)) {
            var request = DatasetReader.Request.of(storage, file(), schema, rowCount());
            return DatasetReader.json(request, allocator);
        }
        Path copy = PlainCopy.write(storage, file(), shapes);
        return DatasetReader.json(
                new DatasetReader.Request(copy, schema, rowCount(), () -> {}, () -> Files.delete(copy)), allocator);
    }

    /** Arrow Dataset reads only the keys of its first block, in which even an unwanted one must not change type. */
    private boolean canBeReadInPlace(Map<String, JsonShape> shapes) {
        if (!survey.isPlain() || shapes.values().stream().anyMatch(JsonShape::isMixedAnywhere)) {
            return false;
        }
        var unseen = new HashSet<>(shapes.keySet());
        unseen.retainAll(survey.shape().members().keySet());
        try {
            DatasetReader.jsonSchema(Path.of(file().path()))
                    .getFields()
                    .forEach(field -> unseen.remove(field.getName()));
        } catch (IOException typesChange) {
            return false;
        }
        return unseen.isEmpty();
    }
}
