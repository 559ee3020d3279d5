package dev.sheaf.physical.join;

import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.physical.dynamic.Domain;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.pipeline.BatchConsumer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The build side of one execution of a join. Once it is filled, probing workers only read it, and set its flags. */
final class JoinTable implements AutoCloseable {
    private static final CollectedRows NO_ROWS =
            new CollectedRows(new RowBuffer(List.of(), 0, MemoryReservation.unbudgeted()), Map.of());
    private static final JoinIndex NO_INDEX = JoinIndex.create(List.of(), 0, 1, MemoryReservation.unbudgeted());

    private final HashJoinExec join;
    private final int threads;
    private final MemoryReservation memory;
    private final BuildCollector collector;
    private final List<SharedBound> bounds;
    private CollectedRows build = NO_ROWS;
    private JoinIndex index = NO_INDEX;
    private int size;
    private List<BuildColumns.Stored> columns = List.of();
    private boolean hasNullKey;
    private final AtomicInteger unfilledParts = new AtomicInteger();
    private @Nullable BuildRanges ranges;
    private @Nullable PartialMatches partialMatches;

    // Workers race to set these, but only ever to true. They are read after all probing.
    private boolean[] matched = {};
    private boolean[] maybeMatched = {};

    /** {@code bounds} get the filters of the keys and then of the ranges, and may be left out. */
    JoinTable(HashJoinExec join, List<SharedBound> bounds, int threads, MemoryReservation memory) {
        this.join = join;
        this.threads = threads;
        this.memory = memory;
        this.collector = new BuildCollector(join.build().types(), join.keys(), memory);
        this.bounds = bounds;
    }

    BuildCollector collector() {
        return collector;
    }

    List<SharedBound> bounds() {
        return bounds;
    }

    MemoryReservation memory() {
        return memory;
    }

    /** Ends the collecting, and returns whether the budget has room to fill the index. */
    boolean prepareIndex() {
        build = collector.combine();
        size = build.rows().size();
        index = JoinIndex.create(keys(), size, threads, memory);
        return memory.expect(index.bytesToFill() + size * extraBytesPerRow(join));
    }

    /** What a row may take besides its place in the index of the keys. Partial matches get room for two more indexes. */
    static long extraBytesPerRow(HashJoinExec join) {
        return join.matchesPartially() ? 2L * (JoinIndex.BYTES_PER_ROW + Long.BYTES) : BuildRanges.bytesPerRow(join);
    }

    private List<JoinIndex.Key> keys() {
        return join.keys().stream()
                .map(key -> new JoinIndex.Key(
                        build.rows().column(key.build().index()), key.build().type(), key.nullsMatch()))
                .toList();
    }

    /** Follows {@link #prepareIndex}. Publishes the filters, and returns the number of parts to {@link #fill}. */
    int seal() {
        List<JoinIndex.Key> keys = keys();
        hasNullKey = keys.stream().anyMatch(key -> key.column().mayHaveNulls());
        ranges = new BuildRanges(join, build, memory);
        for (int i = 0; i < bounds.size(); i++) {
            if (bounds.get(i).isReferenced()) {
                Domain domain = i < keys.size()
                        ? KeyDomains.of(keys.get(i), size, index.bitmap(), memory)
                        : ranges.domain(join.ranges().get(i - keys.size()));
                if (domain != null) {
                    bounds.get(i).publish(List.of(domain));
                }
            }
        }
        partialMatches = join.matchesPartially() ? new PartialMatches(join.keys(), build.rows(), memory) : null;
        if (join.mode().padsProbeRows()) {
            collector.appendNullRow(build);
        }
        matched = memory.booleans(join.mode().emitsBuildRows() ? size : 0);
        maybeMatched = memory.booleans(join.mode() == JoinMode.BUILD_MARK ? size : 0);
        columns = BuildColumns.forProbing(build, memory);
        unfilledParts.set(index.parts());
        return index.parts();
    }

    void fill(int part) {
        index.fill(part);
        if (unfilledParts.decrementAndGet() == 0 && ranges != null) {
            ranges.index(index);
        }
    }

    /** Tells the budget that the table will grow no more. */
    void settle() {
        memory.expect(0);
    }

    /** In place of {@link #seal}: pushes all rows collected so far, and frees them. */
    void moveTo(BatchConsumer output) {
        collector.parts().takeAll().forEach(part -> part.moveTo(output));
        build.pushTo(output);
        close();
    }

    /** One worker's probe, which takes its working space from {@code scratch}. */
    BatchConsumer openProbe(MemoryReservation scratch, BatchConsumer output) {
        var matches = new Matches(join, this, scratch);
        return join.mode().emitsPairs()
                ? new PairProbe(join.mode(), this, matches, output)
                : new ExistenceProbe(join, this, matches, scratch, output);
    }

    JoinIndex index() {
        return index;
    }

    BuildRanges.@Nullable Candidates newRangeCandidates(MemoryReservation scratch) {
        return ranges == null ? null : ranges.newCandidates(scratch);
    }

    PartialMatches.@Nullable Probe newPartialProbe() {
        return partialMatches == null ? null : partialMatches.new Probe();
    }

    int size() {
        return size;
    }

    /** The row of NULLs that pads a probe row, in the modes that do. */
    int nullRow() {
        return size;
    }

    boolean hasNullKey() {
        return hasNullKey;
    }

    boolean[] matched() {
        return matched;
    }

    /** The rows for which a mark's test was NULL. */
    boolean[] maybeMatched() {
        return maybeMatched;
    }

    BuildColumns columns(int[] buildRows) {
        return new BuildColumns(columns, buildRows);
    }

    /** Lets go of the arrays too, because a join that spilled outlives its table. */
    @Override
    public void close() {
        memory.close();
        build = NO_ROWS;
        columns = List.of();
        index = NO_INDEX;
        ranges = null;
        partialMatches = null;
    }
}
