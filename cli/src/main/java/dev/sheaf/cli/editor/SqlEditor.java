package dev.sheaf.cli.editor;

import dev.sheaf.sql.parser.SecretText;
import java.nio.file.Path;
import java.time.Instant;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;

/** A line editor whose entries are either one dot command, or SQL over any number of lines up to a semicolon. */
public final class SqlEditor {
    private SqlEditor() {}

    public static LineReader open(Terminal terminal, Names names, Path history) {
        return LineReaderBuilder.builder()
                .appName("sheaf")
                .terminal(terminal)
                .parser(new EntryParser())
                .highlighter(new SqlHighlighter())
                .completer(new SqlCompleter(names))
                .history(new DefaultHistory() {
                    @Override
                    public void add(Instant time, String entry) {
                        if (!SecretText.mayHoldSecret(entry)) {
                            super.add(time, entry);
                        }
                    }
                })
                .variable(LineReader.HISTORY_FILE, history)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                // Otherwise the ! of != would recall an earlier entry.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.HISTORY_IGNORE_SPACE, false)
                .build();
    }

    /** Whether a new statement could start after this text. */
    public static boolean isComplete(String sql) {
        return SqlTokens.of(sql).isComplete();
    }

    public static boolean isCommand(String entry) {
        return entry.stripLeading().startsWith(".");
    }
}
