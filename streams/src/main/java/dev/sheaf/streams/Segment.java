package dev.sheaf.streams;

/** The rows of one insert or one file, which summaries read whole. It is known by its identity. */
final class Segment {
    private final TimeSpan span;
    private int readersLeft;

    Segment(TimeSpan span) {
        this.span = span;
    }

    TimeSpan span() {
        return span;
    }

    /** Counts the summaries that have yet to read it. */
    void addReaders(int change) {
        readersLeft += change;
    }

    boolean isAwaited() {
        return readersLeft > 0;
    }
}
