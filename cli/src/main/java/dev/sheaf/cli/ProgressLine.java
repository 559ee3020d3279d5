package dev.sheaf.cli;

import java.io.PrintWriter;

/** A line that grows as work proceeds: {@code Generating: 10% 20% ...}. It reads as well in a log as on a terminal. */
final class ProgressLine implements AutoCloseable {
    private static final int STEP_PERCENT = 10;

    private final PrintWriter messages;
    private int shownPercent;

    ProgressLine(String title, PrintWriter messages) {
        this.messages = messages;
        messages.append(title).append(':').flush();
    }

    /** {@code share} runs from 0 to 1. */
    synchronized void show(double share) {
        while (shownPercent + STEP_PERCENT <= share * 100) {
            shownPercent += STEP_PERCENT;
            messages.append(" " + shownPercent + "%").flush();
        }
    }

    @Override
    public void close() {
        messages.println();
    }
}
