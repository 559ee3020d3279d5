package dev.sheaf.cli;

import static java.util.stream.Collectors.joining;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.cli.editor.SqlEditor;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** The interactive shell: reads an entry, runs it, prints what it gave. No failure of an entry ends it. */
final class Shell {
    private static final int UNKNOWN_WIDTH = 80;
    private static final int UNKNOWN_HEIGHT = 24;

    private final Session session;
    private final Terminal terminal;
    private final Screen screen;
    private final SessionNames names;
    private final LineReader editor;
    private final Interrupter interrupter = new Interrupter();
    /** Null for a table that is cut to fit. */
    private @Nullable OutputFormat format;

    private boolean isTimed = true;
    private boolean hasQuit;

    Shell(Session session, Terminal terminal, @Nullable OutputFormat format, Path history) {
        this.session = session;
        this.terminal = terminal;
        this.format = format;
        this.screen = new Screen(terminal.writer());
        this.names = new SessionNames(session);
        this.editor = SqlEditor.open(terminal, names, history);
    }

    void run() throws IOException {
        terminal.handle(Terminal.Signal.INT, _ -> interrupter.interrupt());
        screen.write("Sheaf. End SQL with a semicolon; .help lists the commands.\n");
        while (!hasQuit) {
            screen.flush();
            try {
                enter(editor.readLine("sheaf> "));
            } catch (UserInterruptException _) {
                // Ctrl-C at the prompt only discards what was typed.
            } catch (EndOfFileException _) {
                hasQuit = true;
            } catch (SheafException e) {
                screen.endLine();
                screen.write("Error: " + e.getMessage() + "\n");
            }
        }
        screen.flush();
    }

    private void enter(String entry) throws IOException {
        if (SqlEditor.isCommand(entry)) {
            String[] words = entry.strip().replaceFirst("\\s*;$", "").split("\\s+", 2);
            obey(DotCommand.named(words[0]), words.length > 1 ? words[1] : "");
        } else if (!entry.isBlank()) {
            long start = System.nanoTime();
            try (var _ = new ProgressBar(session::progress, screen)) {
                interrupter.stream(session, entry, this::print);
            }
            if (isTimed) {
                screen.write(String.format(Locale.ROOT, "Time: %.3f s\n", (System.nanoTime() - start) / 1e9));
            }
        }
    }

    private void obey(DotCommand command, String argument) throws IOException {
        command.check(argument);
        String choice = argument.toUpperCase(Locale.ROOT);
        switch (command) {
            case HELP -> screen.write(DotCommand.help());
            case TABLES -> session.stream("SHOW TABLES", result -> OutputFormat.TABLE.print(result, screen));
            case SCHEMA -> {
                for (String table : argument.isEmpty() ? names.tables() : List.of(argument.replace("\"", ""))) {
                    screen.write(session.table(table).columns().stream()
                            .map(column -> "  " + column.name() + " " + column.type() + "\n")
                            .collect(joining("", table + "\n", "")));
                }
            }
            case FORMAT -> format = choice.equals("FIT") ? null : OutputFormat.valueOf(choice);
            case TIMER -> isTimed = choice.equals("ON");
            case QUIT -> hasQuit = true;
        }
    }

    private void print(Result result) {
        if (format != null) {
            format.print(result, screen);
        } else if (result.hasRows()) {
            int width = terminal.getSize().getColumns();
            int height = terminal.getSize().getRows();
            screen.write(FittedTable.of(
                    result.columns(),
                    result.rows(),
                    width > 0 ? width : UNKNOWN_WIDTH,
                    height > 0 ? height : UNKNOWN_HEIGHT));
        } else if (result.updateCount() > 0) {
            screen.write(FittedTable.count(result.updateCount(), "row") + " written\n");
        }
    }
}
