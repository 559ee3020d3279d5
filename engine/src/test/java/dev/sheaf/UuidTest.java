package dev.sheaf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UUIDs on their way through Java, Arrow and files. */
class UuidTest {
    private static final UUID LOW = UUID.fromString("0a000000-0000-4000-8000-000000000001");
    private static final UUID HIGH = UUID.fromString("f0000000-0000-4000-0000-0000000000ff");
    private static final List<Device> DEVICES =
            List.of(new Device(1, LOW, List.of(HIGH, LOW)), new Device(2, HIGH, List.of()), new Device(3, null, null));

    private final Session session = Sheaf.open();

    @TempDir
    Path folder;

    record Device(int number, UUID id, List<UUID> peers) {}

    @BeforeEach
    void register() {
        session.register("device", Device.class, DEVICES);
    }

    @AfterEach
    void close() {
        session.close();
    }

    private List<Device> read(String source) {
        return session.sql("FROM " + source + " ORDER BY number").execute().toList(Device.class);
    }

    private List<String> types(String source) {
        return session.sql("SELECT id, peers FROM " + source).columns().stream()
                .map(Column::type)
                .toList();
    }

    @Test
    void isARowsValueAndAParameterBesideEitherType() {
        assertThat(types("device")).containsExactly("UUID", "UUID[]");
        Row row = session.prepare("SELECT id, id::TEXT FROM device WHERE id = $1 AND id::TEXT = $1")
                .execute(HIGH)
                .toList()
                .getFirst();
        assertThat(List.of(row.get(0), row.get(1, UUID.class))).containsOnly(HIGH);
        assertThat(row.getString(0)).isEqualTo(HIGH.toString());
    }

    @Test
    void aFunctionOfUuidsAlsoTakesTheirText() {
        session.register("version_of", UserFunction.scalar(UUID.class, Integer.class, UUID::version));
        assertThat(session.sql("SELECT version_of(id), version_of(id::TEXT) FROM device WHERE number = 1")
                        .execute()
                        .toList())
                .hasToString("[(4, 4)]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "arrow", "csv", "jsonl"})
    void comesBackFromAFile(String extension) {
        String file = "'" + folder.resolve("device." + extension) + "'";
        session.execute(
                "COPY device TO " + file + "; CREATE TABLE back AS FROM device LIMIT 0; COPY back FROM " + file);
        assertThat(read("back")).isEqualTo(DEVICES);
        if (extension.equals("parquet") || extension.equals("arrow")) {
            assertThat(types(file)).containsExactly("UUID", "UUID[]");
            assertThat(read(file + " WHERE id > '8" + "0".repeat(31) + "'")).containsExactly(DEVICES.get(1));
            assertThat(read(file + " WHERE id = '" + LOW + "' AND id LIKE '0a%'"))
                    .containsExactly(DEVICES.getFirst());
        }
    }

    @Test
    void oneTableMayHaveItAsTextInSomeFiles() {
        session.execute("""
                COPY (FROM device WHERE number = 1) TO '%1$s/a.parquet';
                COPY (SELECT number, id::TEXT AS id, peers::TEXT[] AS peers FROM device WHERE number > 1) TO '%1$s/b.parquet'
                """.formatted(folder));
        assertThat(read("'" + folder + "'")).isEqualTo(DEVICES);
        assertThat(read("'" + folder + "' WHERE id = '" + LOW + "'")).containsExactly(DEVICES.getFirst());
    }

    @Test
    void anotherEngineReadsItFromParquet() throws SQLException {
        String file = "'" + folder.resolve("device.parquet") + "'";
        session.execute("COPY device TO " + file);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet rows = duck.createStatement()
                        .executeQuery("SELECT max(id) FROM " + file + " WHERE id > '" + LOW + "'")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getObject(1)).isEqualTo(HIGH);
        }
    }

    @Test
    void isArrowsCanonicalExtension() throws IOException {
        try (ArrowReader reader = session.table("device").execute().arrow()) {
            reader.loadNextBatch();
            var ids = (FixedSizeBinaryVector) reader.getVectorSchemaRoot().getVector("id");
            assertThat(ids.getField().getMetadata()).containsEntry("ARROW:extension:name", "arrow.uuid");
            assertThat(ids.get(1)).asHexString().isEqualTo("F00000000000400000000000000000FF");
            session.register("copied", reader.getVectorSchemaRoot());
        }
        assertThat(read("copied")).isEqualTo(DEVICES);
    }
}
