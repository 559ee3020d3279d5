package dev.sheaf.promql.kernel;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;

/** Sorts {@link Samples} by time. They arrive as a few long runs, one for each morsel, so it merges the runs it finds. */
final class SampleSorter {
    private SampleSorter() {}

    /** The first {@code length} bytes in order: {@code data} itself if they are so already, and otherwise a copy. */
    static byte[] sorted(byte[] data, int length, MemoryReservation scratch) {
        Samples samples = new Samples().open(data, 0, length);
        if (endOfRun(samples, 0) == samples.size()) {
            return data;
        }
        byte[] source = scratch.bytes(length);
        byte[] target = scratch.bytes(length);
        System.arraycopy(data, 0, source, 0, length);
        samples.open(source, 0, length);
        while (endOfRun(samples, 0) < samples.size()) {
            int from = 0;
            while (from < samples.size()) {
                int middle = endOfRun(samples, from);
                int to = endOfRun(samples, middle);
                merge(samples, from, middle, to, target);
                from = to;
            }
            byte[] merged = target;
            target = source;
            source = merged;
            samples.open(source, 0, length);
        }
        return source;
    }

    private static int endOfRun(Samples samples, int from) {
        int end = Math.min(from + 1, samples.size());
        while (end < samples.size() && samples.time(end - 1) <= samples.time(end)) {
            end++;
        }
        return end;
    }

    private static void merge(Samples samples, int from, int middle, int to, byte[] target) {
        int left = from;
        int right = middle;
        for (int place = from; place < to; place++) {
            Checkpoint.at(place);
            int next = right == to || (left < middle && samples.time(left) <= samples.time(right)) ? left++ : right++;
            Samples.write(target, place * Samples.BYTES, samples.time(next), samples.bits(next));
        }
    }
}
