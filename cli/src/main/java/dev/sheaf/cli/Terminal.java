package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/** The three standard streams. Only results go to standard output; progress, warnings and errors are messages. */
record Terminal(InputStream input, Writer results, PrintWriter messages) {
    /** Results stay exact in a file or a pipe, and have their control characters spelled out on a screen. */
    static Terminal of(InputStream in, OutputStream out, OutputStream err, BooleanSupplier isScreen) {
        return new Terminal(
                in,
                new BufferedWriter(new SpelledControls(new OutputStreamWriter(out, UTF_8), isScreen)),
                new PrintWriter(new SpelledControls(new OutputStreamWriter(err, UTF_8)), true));
    }

    /** Prints a plan, which holds names and literals, and is for people wherever it goes. */
    void printPlan(String plan) throws IOException {
        new SpelledControls(results).append(plan).flush();
    }

    /** A JVM has a console only if its input and its output are both a terminal. */
    static boolean isInteractive() {
        return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    }

    /** Whether standard output is a terminal, even if the input is a pipe. */
    static boolean isOutputAScreen() {
        try {
            return TerminalProvider.load("ffm").isSystemStream(SystemStream.Output);
        } catch (IOException | LinkageError _) {
            return isInteractive();
        }
    }
}
