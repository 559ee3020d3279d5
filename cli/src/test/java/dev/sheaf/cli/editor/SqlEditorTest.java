package dev.sheaf.cli.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlEditorTest {
    private record FixedNames(List<String> commands, List<String> tables, List<String> functions) implements Names {
        @Override
        public List<String> columns(String table) {
            return table.equals("trips") ? List.of("fare", "end", "Pickup time", "bell\u0007") : List.of("zone_id");
        }
    }

    /** A bar marks the cursor. */
    private static List<String> completions(String marked) {
        ParsedLine entry = new EntryParser().parse(marked.replace("|", ""), marked.indexOf('|'), ParseContext.COMPLETE);
        var candidates = new ArrayList<Candidate>();
        new SqlCompleter(new FixedNames(List.of(".help"), List.of("trips", "zones"), List.of("sum")))
                .complete(null, entry, candidates);
        return candidates.stream().map(Candidate::value).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1",
                "SELECT ';",
                "SELECT \"a;",
                "SELECT $$;",
                "SELECT 1 -- ;",
                "SELECT 1; /* ;",
                "SELECT 1; SELECT 2"
            })
    void continuesAnEntryThatNoSemicolonEnds(String entry) {
        assertThatThrownBy(() -> new EntryParser().parse(entry, 0, ParseContext.ACCEPT_LINE))
                .isInstanceOf(EOFError.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".tables", "-- note", "SELECT '😀''';", "SELECT\n1; -- it's done", "SELECT '\\';"})
    void acceptsAWholeEntry(String entry) {
        assertThat(new EntryParser().parse(entry, 0, ParseContext.ACCEPT_LINE).line())
                .isEqualTo(entry);
    }

    @Test
    void completesWhatCanStandAtTheCursor() {
        assertThat(completions("SELECT * FROM t|")).containsExactly("trips", "zones");
        assertThat(completions("SELECT t.| FROM Trips t")).containsExactly("fare", "\"end\"", "\"Pickup time\"");
        assertThat(completions("sel|")).contains("select", "sum(", "fare", "zone_id", "trips");
        assertThat(completions("SEL|")).contains("SELECT");
        assertThat(completions("SELECT 'f|")).isEmpty();
        assertThat(completions(".h|")).containsExactly(".help");
        assertThat(completions(".schema |")).containsExactly("trips", "zones");
    }

    @Test
    void coloursTokensWhereTheyStandAfterWideCharacters() {
        String text = "select '😀', 42, x /* from */ from 'open\u001B";
        AttributedString styled = new SqlHighlighter().highlight(null, text);
        assertThat(styled.toString()).isEqualTo(text.replace('\u001B', '?'));
        assertThat(List.of("select", "😀", "42", "x", "from */", "from '", "open"))
                .map(part -> styled.styleAt(text.indexOf(part)))
                .containsExactly(
                        SqlHighlighter.KEYWORD,
                        SqlHighlighter.STRING,
                        SqlHighlighter.NUMBER,
                        AttributedStyle.DEFAULT,
                        SqlHighlighter.COMMENT,
                        SqlHighlighter.KEYWORD,
                        SqlHighlighter.STRING);
    }
}
