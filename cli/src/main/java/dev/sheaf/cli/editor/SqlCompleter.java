package dev.sheaf.cli.editor;

import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.database.result.TextTable;
import dev.sheaf.sql.parser.SqlLexer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers the names that can stand at the cursor. JLine keeps those that match what is typed. */
record SqlCompleter(Names names) implements Completer {
    private static final List<Integer> BEFORE_TABLE =
            List.of(SqlLexer.FROM, SqlLexer.JOIN, SqlLexer.INTO, SqlLexer.TABLE, SqlLexer.VIEW, SqlLexer.COPY);

    @Override
    public void complete(LineReader reader, ParsedLine entry, List<Candidate> candidates) {
        String before = entry.line().substring(0, entry.cursor() - entry.word().length());
        choices(entry, before).distinct().map(SqlCompleter::candidate).forEach(candidates::add);
    }

    private Stream<String> choices(ParsedLine entry, String before) {
        if (SqlEditor.isCommand(entry.line())) {
            return before.isBlank() ? names.commands().stream() : spelled(names.tables().stream());
        }
        SqlTokens preceding = SqlTokens.of(before);
        int previous = preceding.tokens().isEmpty()
                ? SqlLexer.SEMICOLON
                : preceding.tokens().getLast().type();
        if (preceding.isOpen()) {
            return Stream.empty();
        }
        if (BEFORE_TABLE.contains(previous)) {
            return spelled(names.tables().stream());
        }
        if (previous == SqlLexer.DOT) {
            return columns(entry.line());
        }
        return Stream.of(
                        columns(entry.line()),
                        spelled(names.tables().stream()),
                        names.functions().stream().map(function -> function + "("),
                        SqlTokens.KEYWORDS.stream().map(keyword -> inCaseOf(entry.word(), keyword)))
                .flatMap(choices -> choices);
    }

    /** The columns of the tables that the entry mentions, or of all tables while it mentions none. */
    private Stream<String> columns(String entry) {
        List<String> words = SqlTokens.of(entry).tokens().stream()
                .map(token -> entry.substring(token.start(), token.end()))
                .toList();
        List<String> tables = names.tables();
        List<String> mentioned = tables.stream()
                .filter(table ->
                        words.contains(SqlText.name(table)) || words.stream().anyMatch(table::equalsIgnoreCase))
                .toList();
        return spelled(
                (mentioned.isEmpty() ? tables : mentioned).stream().flatMap(table -> names.columns(table).stream()));
    }

    /** Names come from files, so one may need quotes, or hold a character that would command the terminal. */
    private static Stream<String> spelled(Stream<String> plainNames) {
        return plainNames
                .filter(name -> name.chars().noneMatch(TextTable::isControl))
                .map(name -> isBare(name) ? name : SqlText.name(name));
    }

    private static boolean isBare(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\d_]*") && !SqlTokens.KEYWORDS.contains(name.toUpperCase(Locale.ROOT));
    }

    private static String inCaseOf(String typed, String keyword) {
        return typed.equals(typed.toUpperCase(Locale.ROOT)) ? keyword : keyword.toLowerCase(Locale.ROOT);
    }

    private static Candidate candidate(String text) {
        boolean takesSpace = !text.endsWith("(");
        return new Candidate(text, text, null, null, null, null, takesSpace);
    }
}
