package dev.sheaf.cli;

import dev.sheaf.ExplainMode;
import dev.sheaf.Result;
import dev.sheaf.Session;
import java.io.IOException;
import java.io.Writer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs scripts for a program: only rows go to standard output, or with {@code explain} the plans instead. */
record ScriptConsole(
        Session session, Terminal terminal, @Nullable ExplainMode explain) implements Interpreter.Console {
    @Override
    public Writer out() {
        return terminal.results();
    }

    @Override
    public void run(String sql, Consumer<Result> printer) throws IOException {
        if (explain == null) {
            session.stream(sql, printer);
        } else {
            terminal.printPlan(session.explainAll(sql, explain));
        }
    }

    @Override
    public void show(Result result) {
        OutputFormat.TABLE.print(result, out());
    }

    @Override
    public void remark(String line) {
        terminal.messages().println(line);
    }
}
