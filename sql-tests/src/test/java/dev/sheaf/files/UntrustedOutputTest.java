package dev.sheaf.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and names that try to be more than text when they are written. */
class UntrustedOutputTest extends FilesFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {"..", "../../up", "/root", "a\\..\\b", "%2E%2E%2F", ".hidden", "_x", "a=b", "x\ny", "nul\0"})
    void aPartitionIsOneFolderWhateverItsNameAndValue(String text) throws IOException {
        Path target = Files.createDirectories(folder.resolve("a/b")).resolve("parts");
        String name = '"' + text + '"';

        session.prepare("SELECT ? AS " + name + ", 1 AS v")
                .query(text)
                .write(target, Map.of("partition_by", text, "format", "parquet"));

        try (Stream<Path> all = Files.walk(folder)) {
            assertThat(all.filter(Files::isRegularFile))
                    .singleElement()
                    .satisfies(file -> assertThat(file.getParent().getParent()).isEqualTo(target));
        }
        assertThat(rows("SELECT " + name + " FROM '@/a/b/parts'")).isEqualTo(text);
    }

    @Test
    void appendingKeepsALinkALink() throws IOException {
        write("elsewhere.csv", "v\n7\n");
        run("COPY (SELECT 1 AS k, 2 AS v) TO '@/parts' (PARTITION_BY k)");
        Path link = Files.createSymbolicLink(folder.resolve("parts/k=1/link.csv"), folder.resolve("elsewhere.csv"));

        run("COPY (SELECT 1 AS k, 3 AS v) TO '@/parts' (PARTITION_BY k, APPEND)");

        assertThat(link).isSymbolicLink();
        assertThat(rows("SELECT v FROM '@/parts' ORDER BY v")).isEqualTo("2 / 3 / 7");
    }

    @Test
    void doesNotPutAFileInThePlaceOfASpecialOne() throws IOException {
        try (var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            socket.bind(UnixDomainSocketAddress.of(folder.resolve("s")));

            assertFails("COPY (SELECT 1) TO '@/s'").hasMessageContaining("not a regular file");
        }
    }

    @Test
    void escapesFormulasWhereverASpreadsheetCouldStartACell() {
        run("""
                COPY (FROM (VALUES ('=1+1', -1), ('  @x', -2), ('a;=1', 3), ('\uFF1D1', 4), ('a-b', 5)) t("+t", n))
                TO '@/safe.csv' (ESCAPE_FORMULAS)""");

        assertThat(folder.resolve("safe.csv")).content(StandardCharsets.UTF_8).isEqualTo("""
                "'+t",n
                "'=1+1",-1
                "'  @x",-2
                "a;=1",3
                "'\uFF1D1",4
                a-b,5
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "json"})
    void textComesBackAsTheSameText(String extension) {
        String text = "a\",\"b\"}\n{\"x\":1\r\\\t\u001B[2J";

        session.prepare("SELECT ? AS t, 1 AS n").query(text).write(folder.resolve("text." + extension));

        assertThat(rows("FROM '@/text." + extension + "'")).isEqualTo(text + "|1");
    }
}
