package dev.sheaf;

import static dev.sheaf.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Struct_;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.impl.UnionMapWriter;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Beyond a limit, a statement gets an error that states it, and neither the stack nor the heap runs out on the way. */
class InputLimitsTest extends SmallStackFixture {
    @TempDir
    Path folder;

    private static void assertRefused(String cause, ThrowingCallable action) {
        assertFails(ErrorKind.RESOURCE, cause, action);
    }

    private void assertRefused(String cause, String query) {
        assertRefused(cause, () -> row(query));
    }

    @Test
    void longText() {
        assertRefused("67108864 characters", "SELECT 1" + " ".repeat(64 << 20));
        assertRefused("number in line 1 is too long", "SELECT " + "9".repeat(1_000_000));
        assertThat(
                        row(
                                "SELECT TRY_CAST(repeat('9', 5000000) AS DECIMAL(9, 2)), TRY_CAST(repeat('9', 5000000) AS INTERVAL)"))
                .isEqualTo("(NULL, NULL)");
        assertFails(
                ErrorKind.NAME,
                "Unknown column",
                () -> row("SELECT " + "x".repeat(100_000) + " FROM (SELECT 1 AS " + "y".repeat(100_000) + ")"));
    }

    @Test
    void deepStatements() {
        assertRefused("200 levels of parentheses", "SELECT " + nest(201, "(", "1", ")"));
        assertRefused("limit is 5000 levels", "SELECT " + join(6000, " + ", "a") + " FROM t");
        // The optimizer would merge these into one expression.
        assertRefused(
                "limit is 10000 levels", nest(4, "SELECT a" + " + 1".repeat(3000) + " AS a FROM (", "FROM t", ")"));
    }

    @Test
    void deepFramesAndExpressions() {
        assertRefused("limit is 10000 levels", () -> {
            Expression sum = col("a");
            for (int i = 0; i < 20_000; i++) {
                sum = sum.plus(1);
            }
        });
        assertRefused("limit is 10000 levels", () -> {
            DataFrame frame = session.table("t");
            for (int i = 0; i < 4; i++) {
                frame = frame.withColumn("a", Expressions.sql("a" + " + 1".repeat(3000)));
            }
            frame.execute().toList();
        });
    }

    @Test
    void doublingColumnsAndTypes() {
        assertRefused("Too many columns", nest(40, "SELECT *, * FROM (", "FROM t", ")"));
        assertRefused(
                "Too many columns", "WITH c0 AS (FROM t), " + join(40, ", ", "c# AS (FROM c@ x, c@ y)") + " FROM c40");
        assertRefused("A type is too large", nest(60, "SELECT {'x': a, 'y': a} AS a FROM (", "FROM t", ")"));
    }

    @Test
    void hugeValuesAreChargedOrRefused() {
        session.set("memory_limit", "16MB");
        assertRefused("too long", "SELECT repeat('x', 2000000000)");
        assertRefused("too long", "SELECT replace(repeat('a', 1000000), 'a', repeat('b', 1000))");
        assertRefused("memory_limit", "SELECT length(lpad('x', 100000000))");
        assertRefused("memory_limit", "SELECT len(range(16000000))");
        assertRefused("memory_limit", "SELECT " + join(100, ", ", "repeat('x', 500000 + #)"));
        assertRefused("memory_limit", "SELECT regexp_replace(repeat('a', 100000), 'a', repeat('b', 100000), 'g')");
        assertRefused("too long", "SELECT array_to_string(range(100000), repeat('b', 100000))");
        assertRefused("too long", "SELECT format(repeat('{0}', 100000), repeat('b', 100000))");
    }

    @Test
    void costlyPatterns() {
        assertRefused("counted repeats", "SELECT 'a' ~ '((a{1000}){1000}){1000}'");
        assertRefused("50000 characters", "SELECT 'a' SIMILAR TO repeat('[', 1000000)");
        assertRefused("backs up too often", "SELECT regexp_extract_all(repeat('a', 10000), 'a*b|a')");
        assertRefused("LIKE pattern is too large", "SELECT 'a' LIKE '%' || repeat('a_', 1000) || '%'");
    }

    @Test
    void aTimeoutStopsOneSlowValue() {
        for (String slow : List.of(
                "repeat(repeat('a', 5000) || 'b', 1000) ~ ('a' || repeat('[ab]', 9000) || '[cd]')",
                "levenshtein(repeat('a', 1000000), repeat('b', 1000000))")) {
            assertFails(
                    ErrorKind.TIMEOUT,
                    "timeout",
                    () -> session.execute("SELECT " + slow, Duration.ofMillis(100))
                            .get(0)
                            .toList());
        }
    }

    @Test
    void filesThatExpandWithoutEnd() throws IOException {
        assertFileFails("line.csv.gz", "a,b\n", "x", "2097152");
        assertFileFails("row.json.gz", "{\"a\": [", " ", "a row is longer");
    }

    private void assertFileFails(String name, String start, String endlessly, String cause) throws IOException {
        Path file = folder.resolve(name);
        byte[] member = gzip(endlessly.repeat(1 << 20));
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(gzip(start));
            for (int megabytes = 0; megabytes < 4096; megabytes++) {
                out.write(member);
            }
        }
        assertThatThrownBy(() -> row("FROM '" + file + "'")).hasMessageContainingAll(name, cause);
    }

    private static byte[] gzip(String text) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void filesOfTooManyColumns() throws IOException {
        Path csv = Files.writeString(folder.resolve("wide.csv"), "1,".repeat(200_000) + "1\n");
        assertThatThrownBy(() -> row("FROM '" + csv + "'")).hasMessageContainingAll("wide.csv", "too many fields");
        String object = "1";
        for (int level = 0; level < 4; level++) {
            object = "{" + join(28, ",", "\"k#\":" + object) + "}";
        }
        Path json = Files.writeString(folder.resolve("wide.json"), object);
        assertRefused("too many different keys", "FROM '" + json + "'");
    }

    /** The bitmap marks the map's one entry as NULL, which the format forbids. */
    @Test
    void anArrowMapWithANullEntry() {
        try (var allocator = new RootAllocator();
                MapVector map = MapVector.empty("m", allocator, false)) {
            UnionMapWriter writer = map.getWriter();
            writer.startMap();
            writer.startEntry();
            writer.key().integer().writeInt(1);
            writer.value().integer().writeInt(2);
            writer.endEntry();
            writer.endMap();
            map.setValueCount(1);
            ((StructVector) map.getDataVector()).setNull(0);
            assertThatThrownBy(() -> session.register("m", VectorSchemaRoot.of(map)))
                    .isInstanceOf(SheafException.class)
                    .hasMessageContaining("an entry of a map is NULL");
        }
    }

    /** Forty fields, each of which has the next one twice as its children. */
    @Test
    void anArrowSchemaThatDoublesWithEachLevel() throws IOException {
        var builder = new FlatBufferBuilder();
        Struct_.startStruct_(builder);
        int struct = Struct_.endStruct_(builder);
        int[] children = {};
        for (int level = 0; level < 40; level++) {
            int field = Field.createField(
                    builder, 0, true, Type.Struct_, struct, 0, Field.createChildrenVector(builder, children), 0);
            children = new int[] {field, field};
        }
        int schema =
                Schema.createSchema(builder, Endianness.Little, Schema.createFieldsVector(builder, children), 0, 0);
        builder.finish(Message.createMessage(builder, MetadataVersion.V5, MessageHeader.Schema, schema, 0, 0));
        byte[] header = builder.sizedByteArray();
        ByteBuffer stream = ByteBuffer.allocate(header.length + 16).order(ByteOrder.LITTLE_ENDIAN);
        stream.putInt(-1).putInt(header.length).put(header).putInt(-1);
        Path file = Files.write(folder.resolve("doubling.arrows"), stream.array());
        assertFails(ErrorKind.FILE, "describes more than its bytes", () -> row("FROM '" + file + "'"));
    }
}
