package dev.sheaf.optimizer.sharing;

import dev.sheaf.logical.plan.Assignment;
import java.util.List;

/** What running a plan costs, in nanoseconds of one core. docs/internals/optimizer.md gives their sources. */
final class Costs {
    /** Reading and decompressing one byte of a page. */
    static final double PAGE_BYTE = 0.7;

    /** What a byte adds if it comes over the network: receiving and copying it, and its share of a link that all workers use. */
    static final double REMOTE_BYTE = 5;

    /** Signing and sending a request, and its share of a latency of 30 ms when 64 are in flight. */
    static final double REQUEST = 1_000_000;

    /** The latency of a scan's first requests, which nothing hides. */
    static final double ROUND_TRIP = 30_000_000;

    static final double DECODE_VALUE = 0.8;
    /** One conjunct, or one operation of an expression, on one row. */
    static final double EVALUATE = 1.9;

    static final double BUILD_ROW = 7;
    static final double BUILD_VALUE = 4;
    static final double PROBE_ROW = 9;
    /** Finding a row's group for each key, while the groups fit the cache. */
    static final double GROUP_KEY = 3;
    /** Making, merging and putting out one group. */
    static final double GROUP = 50;

    static final double ACCUMULATE = 1.6;
    static final double SORT_ROW = 45;

    /** What a reader of a spool adds for each row that the producer reads, and once. */
    static final double READER_ROW = 0.05;

    static final double READER = 5_000;
    /** Copying one value into a reader's buffer and out again. */
    static final double BUFFER_VALUE = 8;

    static final double BUFFER_STRING = 32;

    /** Planning and starting one execution. It matters only where plans differ in how often they execute. */
    static final double EXECUTION = 500_000;

    /** Reading one byte of an open window's state, merging it and writing it out again. */
    static final double MERGE_BYTE = 4;

    /** Keeping one byte in memory for one second, if 32 GB are worth as much as one core. */
    static final double HOLD_BYTE = 1.0 / 32;

    private Costs() {}

    static double buffer(double rows, List<Assignment> columns) {
        double perRow = 0;
        for (Assignment each : columns) {
            perRow += each.column().type().isBytes() ? BUFFER_STRING : BUFFER_VALUE;
        }
        return rows * Math.max(perRow, BUFFER_VALUE);
    }
}
