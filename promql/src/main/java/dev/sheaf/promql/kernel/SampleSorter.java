package dev.sheaf.promql.kernel;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;

/** Sorts {@link Samples} by time. They arrive as a few long runs, one for each morsel, so it merges the runs it finds. */
final class SampleSorter {
    private final MemoryReservation memory;
    private final Samples samples = new Samples();
    private byte[] scratch = {};

    SampleSorter(MemoryReservation memory) {
        this.memory = memory;
    }

    /** Writes the first {@code length} bytes of {@code source} in order, from {@code target[start]} on. */
    void sort(byte[] source, int length, byte[] target, int start) {
        samples.open(source, 0, length);
        while (mergePairs(target, start) > 1) {
            scratch = memory.grow(scratch, length);
            System.arraycopy(target, start, scratch, 0, length);
            samples.open(scratch, 0, length);
        }
    }

    /** Returns how many runs it has written. */
    private int mergePairs(byte[] target, int start) {
        int runs = 0;
        for (int from = 0; from < samples.size(); runs++) {
            int middle = endOfRun(samples, from);
            int to = endOfRun(samples, middle);
            merge(from, middle, to, target, start);
            from = to;
        }
        return runs;
    }

    private static int endOfRun(Samples samples, int from) {
        int end = Math.min(from + 1, samples.size());
        while (end < samples.size() && samples.time(end - 1) <= samples.time(end)) {
            end++;
        }
        return end;
    }

    private void merge(int from, int middle, int to, byte[] target, int start) {
        int left = from;
        int right = middle;
        int at = start + from * Samples.BYTES;
        for (; left < middle && right < to; at += Samples.BYTES) {
            Checkpoint.at(left + right);
            int next = samples.time(left) <= samples.time(right) ? left++ : right++;
            Samples.write(target, at, samples.time(next), samples.bits(next));
        }
        samples.copy(left < middle ? left : right, left < middle ? middle : to, target, at);
    }
}
