package dev.sheaf.datasource.csv.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.text.TextChunk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordsTest {
    private static final String LETTERS = "abcdefghé¬ ,|§\"\\\r\n";
    private static final List<String> BREAKS = List.of("\n", "\r\n", "\r");

    private final Random random = new Random(1);

    /** Fields of every length put delimiters and quotes at every place in a word, a block and a chunk. */
    @ParameterizedTest
    @CsvSource({"',', \"", "',', \\", "||, \"", "§, \""})
    void writtenFieldsComeBack(String delimiter, char escape) throws IOException {
        var written = new ArrayList<List<String>>();
        var text = new StringBuilder();
        while (text.length() < 1_200_000) {
            List<String> fields =
                    Stream.generate(this::field).limit(2 + random.nextInt(40)).toList();
            written.add(fields);
            text.append(String.join(
                            delimiter,
                            fields.stream().map(field -> spell(field, escape)).toList()))
                    .append(BREAKS.get(random.nextInt(BREAKS.size())));
        }
        var dialect = new Dialect(delimiter, '"', escape, Dialect.NONE, false, true, 1 << 20);
        var chunker =
                new Chunker(new ByteArrayInputStream(text.toString().getBytes(StandardCharsets.UTF_8)), 0, dialect);
        var read = new ArrayList<List<String>>();
        while (!chunker.isExhausted()) {
            TextChunk chunk = chunker.next();
            var records = new Records(chunk, dialect);
            while (records.next()) {
                read.add(IntStream.range(0, records.count())
                        .mapToObj(records::text)
                        .toList());
            }
        }
        assertThat(read).isEqualTo(written);
    }

    private String field() {
        int letters = random.nextInt(4) == 0 ? LETTERS.length() : LETTERS.indexOf(' ');
        return random.ints(random.nextInt(1 << random.nextInt(8)), 0, letters)
                .map(LETTERS::charAt)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private static String spell(String field, char escape) {
        if (field.matches("[a-hé¬]*|[a-h][a-h \"]*")) {
            return field;
        }
        String escaped = escape == '"' ? field : field.replace("\\", "\\\\");
        return '"' + escaped.replace("\"", escape + "\"") + '"';
    }
}
