package dev.sheaf.physical.join;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.dynamic.SharedBound;
import dev.sheaf.physical.overflow.HashPartitions;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.spill.SpillRun;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Both sides of a join on disk, partitioned by their keys so that each pair of partitions is a join of its own. A pair
 * whose build rows do not fit is partitioned again, as long as that splits them. Where it does not, because they have
 * one key or the join has none, they are joined in chunks.
 */
final class SpilledJoin {
    /** A partition with more of its level's build rows than this is taken to be mostly one key. */
    private static final double UNSPLITTABLE_SHARE = 0.9;

    private final HashJoinExec join;
    private final Overflow overflow;
    private final int level;
    private final HashPartitions build;
    private final HashPartitions probe;
    private List<SpillRun> buildRuns = List.of();
    private List<SpillRun> probeRuns = List.of();
    private long buildRows;

    /** Of the whole join, and known only if its mode asks. */
    private boolean hasNullKey;

    SpilledJoin(HashJoinExec join, Overflow overflow, int level) {
        this.join = join;
        this.overflow = overflow;
        this.level = level;
        this.build = new HashPartitions(overflow, join.build().types(), columnsOf(JoinKey::build), level);
        this.probe = new HashPartitions(overflow, join.probe().types(), columnsOf(JoinKey::probe), level);
    }

    /** None for partial matches, which a row may find under any key. */
    private List<Integer> columnsOf(Function<JoinKey, BoundExpr.Input> side) {
        return join.matchesPartially()
                ? List.of()
                : join.keys().stream().map(side).map(BoundExpr.Input::index).toList();
    }

    BatchConsumer openBuild() {
        return build.open();
    }

    BatchConsumer openProbe() {
        return probe.open();
    }

    void sealBuild() {
        buildRuns = build.finish();
        buildRows = buildRuns.stream().mapToLong(SpillRun::rows).sum();
    }

    /** Reads the sealed build rows if NOT IN must know of a NULL, or a scan wants a key's filter, kept in {@code memory}. */
    void surveyKeys(List<SharedBound> bounds, MemoryReservation memory) {
        var summaries = new LinkedHashMap<Integer, KeyDomains.Summary>();
        for (int key = 0; key < join.keys().size(); key++) {
            if (bounds.get(key).isReferenced()) {
                summaries.put(key, new KeyDomains.Summary(join.keys().get(key), buildRows, memory));
            }
        }
        boolean nullAware = join.mode() == JoinMode.NULL_AWARE_MARK && !join.matchesPartially();
        BatchConsumer reader = batch -> {
            summaries.values().forEach(summary -> summary.add(batch));
            hasNullKey = hasNullKey
                    || (nullAware && hasNull(batch, join.keys().getFirst().build()));
            return true;
        };
        if (nullAware || !summaries.isEmpty()) {
            buildRuns.forEach(run -> overflow.replay(run, reader));
            summaries.forEach((key, summary) -> bounds.get(key).publish(List.of(summary.domain())));
        }
    }

    private static boolean hasNull(Batch batch, BoundExpr.Input key) {
        Vector column = batch.column(key.index());
        return column.mayHaveNulls() && IntStream.range(0, batch.count()).anyMatch(column::isNull);
    }

    /** Returns the number of partitions to {@link #join}. */
    int sealProbe() {
        probeRuns = probe.finish();
        return probeRuns.size();
    }

    /** Joins one pair of partitions. Returns false if no more rows are wanted. */
    boolean join(int partition, BatchConsumer output) {
        var deeper = new SpilledJoin(join, overflow, level + 1);
        deeper.hasNullKey = hasNullKey;
        try (SpillRun builds = buildRuns.get(partition);
                SpillRun probes = probeRuns.get(partition)) {
            if ((probes.rows() == 0 && !join.mode().emitsBuildRows())
                    || (builds.rows() == 0 && join.mode().ignoresUnmatchedProbeRows())) {
                return true;
            }
            try (MemoryReservation memory = overflow.newAccount()) {
                var chunks = new BuildChunks(ChunkedJoin.ofChunk(join), builds, memory);
                if (chunks.isLast() || !canSplit(builds)) {
                    return new ChunkedJoin(join, probes, hasNullKey, overflow, output).run(chunks);
                }
            }
            overflow.replay(builds, deeper.openBuild());
            deeper.sealBuild();
            overflow.replay(probes, deeper.openProbe());
        }
        return IntStream.range(0, deeper.sealProbe()).allMatch(each -> deeper.join(each, output));
    }

    private boolean canSplit(SpillRun builds) {
        return level < HashPartitions.LAST_LEVEL && builds.rows() <= UNSPLITTABLE_SHARE * buildRows;
    }
}
