package dev.sheaf.database.faults;

/** Counts the operations of one kind, and says which of them are to fail. Thread-safe. */
final class Fault {
    private long seen;
    private long first = Long.MAX_VALUE;
    private boolean persists;

    /** Counts from zero again. Operation {@code number} is to fail, and if {@code persistent} all later ones too. */
    synchronized void arm(long number, boolean persistent) {
        seen = 0;
        first = number;
        persists = persistent;
    }

    /** Counts from zero again, and returns the count so far. */
    synchronized long disarm() {
        long count = seen;
        arm(Long.MAX_VALUE, false);
        return count;
    }

    synchronized boolean strikes() {
        long number = seen++;
        return number == first || (persists && number > first);
    }
}
