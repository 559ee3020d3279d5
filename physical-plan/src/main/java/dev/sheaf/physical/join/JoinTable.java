package dev.sheaf.physical.join;

import dev.sheaf.exec.hash.JoinIndex;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.RowBuffer;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.pipeline.PipelineGraph;
import dev.sheaf.physical.pipeline.Sink;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The build side of one execution of a join. Once it is filled, probing workers only read it, and set its flags. */
final class JoinTable {
    private final HashJoinExec join;
    private final int threads;
    private final MemoryReservation memory;
    private final BuildCollector collector;
    private final List<SharedBound> bounds;
    private BuildCollector.Collected build;
    private JoinIndex index;
    private int size;
    private long[] generations = {};
    private boolean hasNullKey;

    // Workers race to set these, but only ever to true. They are read after all probing.
    private boolean[] matched = {};
    private boolean[] maybeMatched = {};

    JoinTable(HashJoinExec join, PipelineGraph graph, MemoryReservation memory) {
        this.join = join;
        this.threads = graph.threads();
        this.memory = memory;
        this.collector = new BuildCollector(join.build().types(), join.keys(), memory);
        this.bounds = join.keys().stream()
                .map(key -> key.filter() == null ? new SharedBound() : graph.bound(key.filter()))
                .toList();
        this.build = new BuildCollector.Collected(new RowBuffer(List.of(), 0, memory), Map.of());
        this.index = JoinIndex.create(List.of(), 0, 1, memory);
    }

    Sink collector() {
        return collector;
    }

    /** Ends the collecting, publishes the filters, and returns the number of parts to {@link #fill}. */
    int seal() {
        build = collector.combine();
        RowBuffer rows = build.rows();
        size = rows.size();
        List<JoinIndex.Key> keys = join.keys().stream()
                .map(key -> new JoinIndex.Key(
                        rows.column(key.build().index()), key.build().type(), key.nullsMatch()))
                .toList();
        hasNullKey = keys.stream().anyMatch(key -> key.column().mayHaveNulls());
        index = JoinIndex.create(keys, size, threads, memory);
        for (int i = 0; i < keys.size(); i++) {
            if (bounds.get(i).isReferenced()) {
                bounds.get(i).publish(List.of(KeyDomains.of(keys.get(i), size, index.bitmap(), memory)));
            }
        }
        if (join.mode().padsProbeRows()) {
            collector.appendNullRow(build);
        }
        matched = memory.booleans(join.mode().emitsBuildRows() ? size : 0);
        maybeMatched = memory.booleans(join.mode() == JoinMode.BUILD_MARK ? size : 0);
        generations = LongStream.generate(DictionaryVector::nextGeneration)
                .limit(rows.width())
                .toArray();
        return index.parts();
    }

    void fill(int part) {
        index.fill(part);
    }

    JoinIndex index() {
        return index;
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
        return new BuildColumns(build, generations, buildRows);
    }
}
