package dev.sheaf.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.files.FilesFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs that are written by hand, for what deltalake cannot write. Their JSON has single quotes here. */
class DeltaLogTest extends FilesFixture {
    private static final String ID = column("id", "'long'");

    /** The positions 0, 3 and 4, as the protocol lays them out. */
    private static final byte[] BITMAP = HexFormat.of()
            .parseHex("d1d33964" + "0100000000000000" + "00000000" + "3a30000001000000" + "00000200" + "10000000"
                    + "000003000400");

    private static String column(String name, String type) {
        return "{'name': '" + name + "', 'type': " + type + ", 'nullable': true, 'metadata': {}}";
    }

    private static String mapped(String name, String type, int id) {
        return column(name, type)
                .replace(
                        "{}}",
                        "{'delta.columnMapping.id': " + id + ", 'delta.columnMapping.physicalName': 'c" + id + "'}}");
    }

    private static String struct(String... fields) {
        return "{'type': 'struct', 'fields': [" + String.join(", ", fields) + "]}";
    }

    private static String protocol(String features) {
        return "{'protocol': {'minReaderVersion': 3, 'minWriterVersion': 7, 'readerFeatures': [" + features
                + "], 'writerFeatures': [" + features + "]}}";
    }

    private static String metaData(String schema, String partitions, String configuration) {
        return "{'metaData': {'id': 'x', 'format': {'provider': 'parquet', 'options': {}}, 'schemaString': "
                + quoted(schema) + ", 'partitionColumns': [" + partitions + "], 'configuration': {" + configuration
                + "}}}";
    }

    private static String quoted(String json) {
        return "'" + json.replace("'", "\\'") + "'";
    }

    private static String add(String path, String more) {
        return "{'add': {'path': '" + path + "', 'size': 1, 'modificationTime': 0, 'dataChange': true"
                + (more.isEmpty() ? "" : ", ") + more + "}}";
    }

    private void log(long version, String suffix, String... actions) {
        write(
                "t/_delta_log/%020d.%s".formatted(version, suffix),
                String.join("\n", actions).replace('\'', '"') + "\n");
    }

    /** Sheaf writes nothing into a table's folder, so the file is copied there. */
    private void data(String name, String query) {
        run("COPY (" + query + ") TO '@/draft.parquet'");
        try {
            write("t/" + name, Files.readAllBytes(folder.resolve("draft.parquet")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void create(String features, String... files) {
        log(0, "json", protocol(features), metaData(struct(ID), "", ""), String.join("\n", files));
    }

    private static String vector(String type, String place, String offset) {
        return "'stats': " + quoted("{'numRecords': 5}") + ", 'deletionVector': {'storageType': '" + type
                + "', 'pathOrInlineDv': '" + place + "', " + offset + "'sizeInBytes': " + BITMAP.length
                + ", 'cardinality': 3}";
    }

    private static byte[] vectorFile(int checksumError) {
        var checksum = new CRC32();
        checksum.update(BITMAP);
        return ByteBuffer.allocate(BITMAP.length + 9)
                .put((byte) 1)
                .putInt(BITMAP.length)
                .put(BITMAP)
                .putInt((int) checksum.getValue() + checksumError)
                .array();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            u; ab^-aqEH.-t@S}K{vb[*k^;                                                        "'offset': 1, "
            p; file://FOLDER/t/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin;   "'offset': 1, "
            i; ^Bg9^0rr910000000000iXQKl0rr91000625c8Xg000931onA4; ""
            """)
    void aDeletionVectorHidesRows(String type, String place, String offset) {
        data("a", "SELECT * FROM range(5) t(id)");
        write("t/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin", vectorFile(0));
        create("'deletionVectors'", add("a", ""));
        // The file's new form may come before the removal of its old one.
        log(
                1,
                "json",
                add("a", vector(type, place.replace("FOLDER", folder.toString()), offset)),
                "{'remove': {'path': 'a'}}");

        assertThat(rows("FROM '@/t'")).isEqualTo("1 / 2");
        assertThat(rows("SELECT count(*), min(id), max(id) FROM '@/t'")).isEqualTo("2|1|2");
        assertThat(rows("SELECT count(*) FROM '@/t' AT (VERSION => 0)")).isEqualTo("5");

        log(2, "json", add("a", ""));
        assertFails("FROM '@/t'").hasMessageContaining("twice");
    }

    @Test
    void aDamagedVectorFailsTheQuery() {
        data("a", "SELECT * FROM range(5) t(id)");
        write("t/v.bin", vectorFile(1));
        create("'deletionVectors'", add("a", vector("p", folder + "/t/v.bin", "'offset': 1, ")));
        assertFails("FROM '@/t'").hasMessageContainingAll("v.bin", "checksum");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name", "id"})
    void mappedColumnsGoByTheirPhysicalNames(String mode) throws IOException {
        data("a", "SELECT 1 AS c1, {c4: 'x', c5: 2} AS c2, 9 AS key");
        data("b", "SELECT 7 AS c1");
        String schema = struct(
                mapped("key", "'long'", 1),
                mapped("s", struct(mapped("c5", "'string'", 4)), 2),
                mapped("day", "'date'", 3));
        log(
                0,
                "json",
                protocol("'columnMapping'"),
                metaData(schema, "'day'", "'delta.columnMapping.mode': '" + mode + "'"),
                add("a", "'partitionValues': {'c3': '2024-02-29'}"),
                add(
                        "b",
                        "'partitionValues': {'c3': ''}, 'stats': "
                                + quoted("{'numRecords': 1, 'minValues': {'c1': 7}, 'maxValues': {'c1': 7}}")));
        assertThat(rows("FROM '@/t'")).isEqualTo("1|{'c5': x}|2024-02-29 / 7|NULL|NULL");

        Files.delete(folder.resolve("t/b"));
        assertThat(rows("SELECT s.c5 FROM '@/t' WHERE key < 7")).isEqualTo("x");
        assertThat(rows("SELECT key FROM '@/t' WHERE strftime(day, '%d') = '29'"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            string;        'abc' || chr(128512);                     'abc\uFFFD';                  v > 'abc' || chr(65533)
            string;        'abcd';                                   'ab';                         v = 'abcd'
            timestamp;     TIMESTAMP '2024-01-01 00:00:00.1239';     '2024-01-01T01:00:00.123+01:00'; v = '2024-01-01 00:00:00.1239+00'
            timestamp_ntz; DATE '2024-01-01';                        '2024-01-01';                 v = '2024-01-01'
            double;        1.1::REAL;                                1.1;                          v > 1.1
            double;        'NaN'::DOUBLE;                            1;                            v > 2
            decimal(20,0); 10000000000000000001;                     1.0E19;                       v > 10000000000000000000
            integer;       1::TINYINT;                               'nonsense';                   v = 1
            """)
    void statisticsThatLostSomethingHideNoRow(String type, String value, String bound, String filter) {
        data("a", "SELECT " + value + " AS v");
        String least = bound.startsWith("'abc") ? "'a'" : bound;
        log(
                0,
                "json",
                protocol("'typeWidening', 'timestampNtz'"),
                metaData(struct(column("v", "'" + type + "'")), "", ""),
                add(
                        "a",
                        "'stats': "
                                + quoted("{'numRecords': 1, 'nullCount': {'v': 0}, 'minValues': {'v': " + least
                                        + "}, 'maxValues': {'v': " + bound + "}}")));
        assertThat(rows("SELECT count(*) FROM '@/t' WHERE " + filter)).isEqualTo("1");
    }

    @Test
    void aVariantIsJson() {
        String seven = "{value: unhex('0C07'), metadata: unhex('010000')}";
        data("a", "SELECT " + seven + " AS v, {w: " + seven + "} AS s");
        String schema = struct(
                column("v", "'variant'"), column("s", struct(column("added", "'long'"), column("w", "'variant'"))));
        log(0, "json", protocol("'variantType'"), metaData(schema, "", ""), add("a", ""));
        assertThat(typeAndFirst("SELECT v FROM '@/t'")).isEqualTo("(JSON, 7)");
        assertThat(rows("SELECT s.w, to_json(s) FROM '@/t'")).isEqualTo("7|{\"added\":null,\"w\":7}");
    }

    /** Turns actions into a checkpoint's Parquet. */
    private void parquet(String name, String... actions) {
        write(
                "actions.json",
                String.join("\n", actions)
                        .replace('\'', '"')
                        .replace(", \"options\": {}", "")
                        .replace(", \"configuration\": {}", ""));
        data("_delta_log/" + name, "FROM read_json('@/actions.json')");
    }

    @Test
    void aCheckpointCountsOnlyWithAllItsParts() {
        List.of("1", "2", "3").forEach(id -> data(id + ".p", "SELECT " + id + " AS id"));
        String part = "%020d.checkpoint.%010d.%010d.parquet";
        parquet(part.formatted(5, 1, 2), protocol("'timestampNtz'"), add("1.p", ""));
        parquet(part.formatted(5, 2, 2), metaData(struct(ID), "", ""), add("2.p", ""));
        log(6, "json", add("3.p", ""), "{'remove': {'path': '1.p'}}");
        parquet(part.formatted(6, 1, 2), protocol("'timestampNtz'"), metaData(struct(ID), "", ""));
        assertThat(rows("FROM '@/t'")).isEqualTo("2 / 3");
        assertThat(rows("FROM '@/t' AT (VERSION => 5)")).isEqualTo("1 / 2");
    }

    @Test
    void aCheckpointMayKeepItsFilesInSidecars() {
        data("a b", "SELECT 1 AS id");
        data("c", "SELECT 2 AS id");
        parquet("_sidecars/s.parquet", add("a%20b", ""));
        log(
                3,
                "checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json",
                "{'checkpointMetadata': {'version': 3}}",
                protocol("'v2Checkpoint'"),
                metaData(struct(ID), "", ""),
                "{'sidecar': {'path': 's.parquet'}}");
        log(4, "json", add("c", ""));
        assertThat(rows("FROM '@/t'")).isEqualTo("1 / 2");
    }

    @Test
    void travelsByTheTimesInTheCommits() {
        data("a", "SELECT 1 AS id");
        create("", "{'commitInfo': {'timestamp': 1000}}");
        log(1, "json", "{'commitInfo': {'timestamp': 1, 'inCommitTimestamp': 2000}}", add("a", ""));
        assertThat(rows("SELECT count(*) FROM '@/t' AT (TIMESTAMP => '1970-01-01 00:00:01.999+00')"))
                .isEqualTo("0");
        assertThat(rows("SELECT count(*) FROM '@/t' AT (TIMESTAMP => '1970-01-01 00:00:02+00')"))
                .isEqualTo("1");
    }

    @Test
    void whatIsUnknownOrBrokenIsRefusedByName() {
        create("'catalogManaged'");
        assertFails("FROM '@/t'").hasMessageContaining("table feature catalogManaged is not supported");
        log(1, "json", "{'protocol': {'minReaderVersion': 4}}");
        assertFails("FROM '@/t'").hasMessageContaining("reader version 4");
        log(2, "json", protocol(""), metaData(struct(column("v", "'interval day'")), "", ""));
        assertFails("FROM '@/t'").hasMessageContaining("type interval day, of its column v, is not supported");
        log(4, "json", add("a", ""));
        assertFails("FROM '@/t'").hasMessageContaining("lacks the commit 3");
        log(3, "json", "{'add': {'path': 'b'");
        assertFails("FROM '@/t'").hasMessageContainingAll("00003.json", "not a valid part of a Delta log");
    }

    @Test
    void allowedPathsCoverThePathsInTheLog() {
        run("COPY (SELECT 1 AS id) TO '@/outside.parquet'");
        create("", add("../outside.parquet", ""));
        assertThat(rows("FROM '@/t'")).isEqualTo("1");
        run("SET allowed_paths = '@/t'");
        assertFails("FROM '@/t'").hasMessageContaining("outside allowed_paths");
    }
}
