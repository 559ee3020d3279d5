package dev.sheaf.physical.window;

import dev.sheaf.exec.function.WindowFrame;
import dev.sheaf.exec.function.WindowFrame.Unit;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.Scalar;

/** Finds where frames start, or where they end, which is exclusive. An edge never leaves its row's partition. */
interface FrameEdge {
    /** Writes the edge of position {@code first + i} to {@code edges[i]}. Batches come in order. */
    void locate(int first, int count, int[] edges);

    static FrameEdge of(Unit unit, WindowFrame.Bound bound, boolean isEnd, Partitions input) {
        return switch (bound) {
            case WindowFrame.Unbounded _ -> ofRuns(input.extents(), isEnd);
            case WindowFrame.Current _ ->
                unit == Unit.ROWS ? ofRows(input.extents(), isEnd ? 1 : 0) : ofRuns(input.peers(), isEnd);
            case WindowFrame.Offset offset when unit == Unit.RANGE -> new RangeEdge(offset, isEnd, input);
            case WindowFrame.Offset(Scalar distance, boolean preceding, TimeZone _) -> {
                long steps = Math.min(distance.low(), Integer.MAX_VALUE) * (preceding ? -1 : 1) + (isEnd ? 1 : 0);
                yield unit == Unit.ROWS
                        ? ofRows(input.extents(), steps)
                        : ofGroups(input.extents(), input.peers(), steps);
            }
        };
    }

    private static FrameEdge ofRuns(Runs runs, boolean isEnd) {
        return (first, count, edges) -> {
            for (int i = 0; i < count; i++) {
                edges[i] = isEnd ? runs.end(first + i) : runs.start(first + i);
            }
        };
    }

    private static FrameEdge ofRows(Runs partitions, long steps) {
        return (first, count, edges) -> {
            for (int i = 0; i < count; i++) {
                int position = first + i;
                edges[i] = Math.clamp(position + steps, partitions.start(position), partitions.end(position));
            }
        };
    }

    private static FrameEdge ofGroups(Runs partitions, Runs peers, long steps) {
        return (first, count, edges) -> {
            for (int i = 0; i < count; i++) {
                int position = first + i;
                int firstGroup = peers.number(partitions.start(position));
                int lastGroup = peers.number(partitions.end(position) - 1);
                edges[i] = peers.startOfRun(Math.clamp(peers.number(position) + steps, firstGroup, lastGroup + 1));
            }
        };
    }
}
