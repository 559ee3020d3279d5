package dev.sheaf.cli;

import dev.sheaf.Result;
import dev.sheaf.Session;
import dev.sheaf.cli.editor.SqlEditor;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs scripts of SQL and dot commands, for the shell and for {@code -c}, {@code -f} and standard input. */
final class Interpreter implements AutoCloseable {
    private static final int MAX_NESTED_READS = 32;
    private static final Pattern COMMAND_LINE = Pattern.compile("(?m)^[ \\t]*\\.[A-Za-z].*");

    private final Session session;
    private final Console console;
    private final Redirection redirection = new Redirection();
    private @Nullable OutputFormat format;
    private boolean isTimed;
    private boolean hasQuit;
    private int openReads;

    /** What differs between a terminal and a script. */
    interface Console {
        /** For rows, and for the answers of commands. */
        Writer out();

        void run(String sql, Consumer<Result> printer) throws IOException;

        /** Prints a result for which nobody has chosen a format. */
        void show(Result result);

        void remark(String line);
    }

    /** {@code format} is null to leave it to the console. */
    Interpreter(Session session, Console console, @Nullable OutputFormat format, boolean isTimed) {
        this.session = session;
        this.console = console;
        this.format = format;
        this.isTimed = isTimed;
    }

    boolean hasQuit() {
        return hasQuit;
    }

    /** A command is a line that starts with a dot where a statement could start. The first failure stops the script. */
    void run(String script) throws IOException {
        int start = 0;
        for (Matcher line = COMMAND_LINE.matcher(script); !hasQuit && line.find(); ) {
            if (SqlEditor.isComplete(script.substring(start, line.start()))) {
                runSql(script, start, line.start());
                String[] words = line.group().strip().replaceFirst("\\s*;$", "").split("\\s+", 2);
                obey(DotCommand.named(words[0]), words.length > 1 ? words[1] : "");
                start = line.end();
            }
        }
        if (!hasQuit) {
            runSql(script, start, script.length());
        }
    }

    private void runSql(String script, int start, int end) throws IOException {
        String sql = script.substring(start, end);
        if (sql.isBlank()) {
            return;
        }
        // So that an error gives its line in the whole script.
        String linesAbove = "\n".repeat((int)
                script.chars().limit(start).filter(each -> each == '\n').count());
        long began = System.nanoTime();
        console.run(linesAbove + sql, this::print);
        if (isTimed) {
            console.remark(String.format(Locale.ROOT, "Time: %.3f s", (System.nanoTime() - began) / 1e9));
        }
    }

    private void print(Result result) {
        if (result.hasRows() && redirection.print(result, format)) {
            return;
        }
        if (format == null) {
            console.show(result);
        } else {
            format.print(result, console.out());
        }
    }

    private void obey(DotCommand command, String argument) throws IOException {
        command.check(argument);
        String choice = argument.toUpperCase(Locale.ROOT);
        switch (command) {
            case HELP -> console.out().write(DotCommand.help());
            case TABLES -> session.stream("SHOW TABLES", result -> OutputFormat.TABLE.print(result, console.out()));
            case SCHEMA ->
                describe(argument.isEmpty() ? new SessionNames(session).tables() : List.of(argument.replace("\"", "")));
            case FORMAT -> format = choice.equals("FIT") ? null : OutputFormat.valueOf(choice);
            case READ -> read(path(argument));
            case ONCE -> redirection.once(path(argument));
            case OUTPUT -> redirection.output(argument.isEmpty() || argument.equals("stdout") ? null : path(argument));
            case TIMER -> isTimed = choice.equals("ON");
            case QUIT -> hasQuit = true;
        }
        console.out().flush();
    }

    private void describe(List<String> tables) throws IOException {
        for (String table : tables) {
            console.out()
                    .write(session.table(table).columns().stream()
                            .map(column -> "  " + column.name() + " " + column.type() + "\n")
                            .collect(Collectors.joining("", table + "\n", "")));
        }
    }

    private void read(Path file) throws IOException {
        if (openReads == MAX_NESTED_READS) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Cannot read " + file + ": scripts read one another more than " + MAX_NESTED_READS + " deep");
        }
        openReads++;
        try {
            run(ScriptText.read(file));
        } finally {
            openReads--;
        }
    }

    /** The rest of the line, which may stand in quotes. */
    private static Path path(String argument) {
        String name = argument.replaceFirst("^(['\"])(.*)\\1$", "$2");
        if (name.startsWith("|") || name.startsWith("-")) {
            throw new SheafException(ErrorKind.UNSUPPORTED, "Only the name of a file is supported here, not " + name);
        }
        try {
            return Path.of(name.startsWith("~/") ? System.getProperty("user.home") + name.substring(1) : name);
        } catch (InvalidPathException e) {
            throw new SheafException(ErrorKind.FILE, name + " is not a valid path: " + e.getReason(), e);
        }
    }

    @Override
    public void close() {
        redirection.close();
    }
}
