package dev.sheaf.iceberg.write;

import dev.sheaf.datasource.parquet.write.EncodedFile;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.TaskRunner;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** Records deleted rows: as deletion vectors, or in a table of format version 2 as files of positions. */
public record DeleteWriter(TableMetadata table, NewFiles files) {
    private static final int FIRST_VERSION_WITH_DELETES = 2;
    private static final int FIRST_VERSION_WITH_VECTORS = 3;

    /** All the rows of a data file that are deleted, by their positions. */
    public record Deleted(DataFile file, BitSet rows) {}

    /** One delete file for each data file, by that one's location. */
    public Map<String, DeleteFile> write(List<Deleted> deletes) {
        if (deletes.isEmpty()) {
            return Map.of();
        }
        if (table.formatVersion() < FIRST_VERSION_WITH_DELETES) {
            throw DataWriter.unsupported("has format version 1, in which rows cannot be deleted");
        }
        var byDataFile = new HashMap<String, DeleteFile>();
        (table.formatVersion() < FIRST_VERSION_WITH_VECTORS
                        ? deletes.stream().map(this::writePositions).toList()
                        : writeVectors(deletes))
                .forEach(file -> byDataFile.put(file.referencedDataFile(), file));
        return byDataFile;
    }

    private List<DeleteFile> writeVectors(List<Deleted> deletes) {
        String location = files.dataLocation("puffin");
        var writer = new BaseDVFileWriter(() -> files.newOutputFile(location), _ -> null);
        try (writer) {
            for (Deleted deleted : deletes) {
                DataFile file = deleted.file;
                deleted.rows.stream()
                        .forEach(row ->
                                writer.delete(file.location(), row, table.spec(file.specId()), file.partition()));
            }
        } catch (IOException e) {
            throw NewFiles.failure(location, e);
        } catch (UncheckedIOException e) {
            throw NewFiles.failure(location, Objects.requireNonNull(e.getCause()));
        }
        return writer.result().deleteFiles();
    }

    private DeleteFile writePositions(Deleted deleted) {
        DataFile data = deleted.file;
        Schema schema = DeleteSchemaUtil.pathPosSchema();
        try (var file = new ParquetFile(files, schema, MemoryReservation.unbudgeted(), TaskRunner.HERE)) {
            var positions = new FixedVector(Batch.CAPACITY, MemoryReservation.unbudgeted());
            Vector[] columns = {new ConstantVector(Scalar.ofText(data.location())), positions};
            for (int row = deleted.rows.nextSetBit(0); row >= 0; ) {
                int count = 0;
                for (; row >= 0 && count < Batch.CAPACITY; row = deleted.rows.nextSetBit(row + 1)) {
                    positions.values()[count++] = row;
                }
                file.write(new Batch(columns, Selection.first(count)));
            }
            EncodedFile encoded = file.finish();
            // Readers know the data file from these bounds.
            Map<Integer, ByteBuffer> path = Map.of(
                    MetadataColumns.DELETE_FILE_PATH.fieldId(),
                    Conversions.toByteBuffer(Types.StringType.get(), data.location()));
            return FileMetadata.deleteFileBuilder(table.spec(data.specId()))
                    .ofPositionDeletes()
                    .withPath(file.location())
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(data.partition())
                    .withFileSizeInBytes(encoded.bytes())
                    .withMetrics(new Metrics(encoded.rows(), null, null, null, null, path, path))
                    .withReferencedDataFile(data.location())
                    .build();
        }
    }
}
