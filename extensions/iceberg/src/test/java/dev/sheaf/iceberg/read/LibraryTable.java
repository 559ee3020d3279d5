package dev.sheaf.iceberg.read;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/** A table in a folder, whose metadata Iceberg's own library writes, and whose Parquet files DuckDB does. */
final class LibraryTable implements TableOperations {
    final Table table = new BaseTable(this, "test");

    private final Path folder;
    private TableMetadata current;
    private int version;

    LibraryTable(Path folder, int formatVersion, Schema schema, PartitionSpec spec) {
        this.folder = folder;
        commit(
                null,
                TableMetadata.newTableMetadata(
                        schema, spec, "file:" + folder, Map.of(TableProperties.FORMAT_VERSION, "" + formatVersion)));
    }

    /** Writes the rows of a query in row groups of 2,048, and gives their number. */
    private long write(String name, String query, String fieldIds) {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            Files.createDirectories(folder.resolve("data"));
            return statement.executeUpdate("COPY (" + query + ") TO '" + folder.resolve("data/" + name)
                    + "' (FORMAT parquet, ROW_GROUP_SIZE 2048" + (fieldIds.isEmpty() ? "" : ", FIELD_IDS " + fieldIds)
                    + ")");
        } catch (SQLException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    String location(String name) {
        return "file:" + folder.resolve("data/" + name);
    }

    DataFiles.Builder data(String name, String query, String fieldIds) {
        return DataFiles.builder(table.spec())
                .withRecordCount(write(name, query, fieldIds))
                .withPath(location(name))
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(io().newInputFile(location(name)).getLength());
    }

    DataFile append(DataFiles.Builder builder) {
        DataFile file = builder.build();
        table.newFastAppend().appendFile(file).commit();
        return file;
    }

    FileMetadata.Builder deletes(String name, String query, String fieldIds) {
        return FileMetadata.deleteFileBuilder(table.spec())
                .withRecordCount(write(name, query, fieldIds))
                .withPath(location(name))
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(io().newInputFile(location(name)).getLength());
    }

    /** The query gives a data file's name and a position. */
    DeleteFile positions(String name, String query) {
        return deletes(
                        name,
                        "SELECT '" + location("") + "/' || f AS file_path, p::BIGINT AS pos FROM (" + query
                                + ") t(f, p)",
                        "{file_path: 2147483546, pos: 2147483545}")
                .ofPositionDeletes()
                .build();
    }

    DeleteFile vector(DataFile file, LongStream positions) throws IOException {
        var writer = new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 1, version)
                        .format(FileFormat.PUFFIN)
                        .build(),
                _ -> null);
        positions.forEach(position -> writer.delete(file.location(), position, table.spec(), file.partition()));
        writer.close();
        return writer.result().deleteFiles().getFirst();
    }

    void delete(DeleteFile file) {
        table.newRowDelta().addDeletes(file).commit();
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        String location = metadataFileLocation("%05d-%s.metadata.json".formatted(version++, UUID.randomUUID()));
        TableMetadataParser.write(next, io().newOutputFile(location));
        current = TableMetadataParser.read(io(), location);
    }

    @Override
    public FileIO io() {
        return new LocalIO();
    }

    @Override
    public String metadataFileLocation(String name) {
        return "file:" + folder.resolve("metadata/" + name);
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(current.location(), current.properties());
    }

    @SuppressWarnings("serial")
    private static final class LocalIO implements FileIO {
        private static File file(String location) {
            return new File(location.replace("file:", ""));
        }

        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(file(location));
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(file(location));
        }

        @Override
        public void deleteFile(String location) {
            file(location).delete();
        }
    }
}
