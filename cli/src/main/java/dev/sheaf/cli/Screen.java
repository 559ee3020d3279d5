package dev.sheaf.cli;

import dev.sheaf.database.result.TextTable;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * All that the shell prints. Data cannot command the terminal through it, because every control character but the line
 * feed is spelled out. It also holds a status line, which gives way to any other text. Thread-safe.
 */
final class Screen extends Writer {
    private final PrintWriter terminal;
    private int statusWidth;
    private boolean isAtLineStart = true;

    Screen(PrintWriter terminal) {
        this.terminal = terminal;
    }

    @Override
    public void write(char[] characters, int offset, int length) {
        write(new String(characters, offset, length));
    }

    @Override
    public synchronized void write(String text) {
        if (text.isEmpty()) {
            return;
        }
        eraseStatus();
        String separator = "";
        for (String line : text.split("\n", -1)) {
            terminal.append(separator).append(TextTable.printable(line));
            separator = "\n";
        }
        isAtLineStart = text.endsWith("\n");
    }

    /** Ends a line that a failure cut short. */
    synchronized void endLine() {
        write(isAtLineStart ? "" : "\n");
    }

    /** Does nothing in the middle of a line. A status is never shorter than the one that it replaces. */
    synchronized void showStatus(String status) {
        if (isAtLineStart) {
            terminal.append('\r').append(status).flush();
            statusWidth = status.length();
        }
    }

    synchronized void eraseStatus() {
        if (statusWidth > 0) {
            terminal.append('\r').append(" ".repeat(statusWidth)).append('\r');
            statusWidth = 0;
        }
    }

    @Override
    public synchronized void flush() {
        terminal.flush();
    }

    @Override
    public void close() {
        flush();
    }
}
