package dev.sheaf.cli;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.cli.editor.SqlEditor;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** The interactive shell: reads an entry, runs it, prints what it gave. No failure of an entry ends it. */
final class Shell implements Interpreter.Console {
    private static final int UNKNOWN_WIDTH = 80;
    private static final int UNKNOWN_HEIGHT = 24;

    private final Session session;
    private final Terminal terminal;
    private final Screen screen;
    private final LineReader editor;
    private final Interrupter interrupter = new Interrupter();
    /** Null for a table that is cut to fit. */
    private final @Nullable OutputFormat format;

    Shell(Session session, Terminal terminal, @Nullable OutputFormat format, Path history) {
        this.session = session;
        this.terminal = terminal;
        this.format = format;
        this.screen = new Screen(terminal.writer());
        this.editor = SqlEditor.open(terminal, new SessionNames(session), history);
    }

    void run() throws IOException {
        terminal.handle(Terminal.Signal.INT, _ -> interrupter.interrupt());
        screen.write("Sheaf. End SQL with a semicolon; .help lists the commands.\n");
        try (var interpreter = new Interpreter(session, this, format, true)) {
            converse(interpreter);
        }
        screen.flush();
    }

    private void converse(Interpreter interpreter) throws IOException {
        while (!interpreter.hasQuit()) {
            screen.flush();
            try {
                interpreter.run(editor.readLine("sheaf> "));
            } catch (UserInterruptException _) {
                // Ctrl-C at the prompt only discards what was typed.
            } catch (EndOfFileException _) {
                return;
            } catch (SheafException e) {
                screen.endLine();
                screen.write("Error: " + e.getMessage() + "\n");
            }
        }
    }

    @Override
    public Writer out() {
        return screen;
    }

    @Override
    public void run(String sql, Consumer<Result> printer) {
        try (var _ = new ProgressBar(session::progress, screen)) {
            interrupter.stream(session, sql, printer);
        }
    }

    @Override
    public void remark(String line) {
        screen.write(line + "\n");
    }

    @Override
    public void show(Result result) {
        if (result.hasRows()) {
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
