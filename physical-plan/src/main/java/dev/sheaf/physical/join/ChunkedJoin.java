package dev.sheaf.physical.join;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.overflow.Overflow;
import dev.sheaf.physical.overflow.RunCursor;
import dev.sheaf.physical.pipeline.BatchConsumer;
import dev.sheaf.physical.spill.RunWriter;
import dev.sheaf.physical.spill.SpillRun;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins probe rows on disk with one chunk of build rows after another. Usually the first chunk is all.
 *
 * <p>A build row's fate is settled within its chunk. A probe row's may depend on all, so each chunk runs as a join that
 * only finds matches, and the probe rows' {@link Marks} add up on disk. They are padded or judged at the last chunk.
 */
final class ChunkedJoin {
    private final HashJoinExec join;
    private final HashJoinExec chunkJoin;
    private final SpillRun probes;
    private final boolean hasNullKey;
    private final Overflow overflow;
    private final BatchConsumer output;
    private final byte[] marks = new byte[Batch.CAPACITY];
    private final Selection selected = new Selection();

    /** After the chunks so far: for each batch of probe rows, their marks as one BLOB. */
    private @Nullable SpillRun earlierMarks;

    private boolean wantsMore = true;

    /** {@code hasNullKey} tells of the join's whole build side, which is not empty. */
    ChunkedJoin(HashJoinExec join, SpillRun probes, boolean hasNullKey, Overflow overflow, BatchConsumer output) {
        this.join = join;
        this.chunkJoin = ofChunk(join);
        this.probes = probes;
        this.hasNullKey = hasNullKey;
        this.overflow = overflow;
        this.output = batch -> {
            wantsMore = wantsMore && output.push(batch);
            return wantsMore;
        };
    }

    /** The join that each chunk runs. */
    static HashJoinExec ofChunk(HashJoinExec join) {
        JoinMode mode = switch (join.mode()) {
            case INNER, PROBE_OUTER, SINGLE -> JoinMode.INNER;
            case BUILD_OUTER, FULL -> JoinMode.BUILD_OUTER;
            case PROBE_SEMI, PROBE_ANTI, PROBE_MARK -> JoinMode.PROBE_MARK;
            case NULL_AWARE_MARK -> join.matchesPartially() ? join.mode() : JoinMode.PROBE_MARK;
            case BUILD_SEMI, BUILD_ANTI, BUILD_MARK -> join.mode();
        };
        return new HashJoinExec(
                mode, join.probe(), join.build(), join.keys(), join.ranges(), join.residual(), join.markTest());
    }

    /** Returns false if no more rows are wanted. */
    boolean run(BuildChunks chunks) {
        do {
            try (MemoryReservation scratch = overflow.newAccount()) {
                joinChunk(chunks.index(), chunks.isLast(), scratch);
            }
        } while (wantsMore && chunks.advance());
        return wantsMore;
    }

    private void joinChunk(JoinTable table, boolean isLast, MemoryReservation scratch) {
        boolean judgesProbeRows =
                join.mode().padsProbeRows() || chunkJoin.mode() == JoinMode.PROBE_MARK || join.matchesPartially();
        wantsMore = judgesProbeRows
                ? probeAndMark(table, isLast, scratch)
                : overflow.replay(probes, table.openProbe(scratch, output));
        if (wantsMore && join.mode().emitsBuildRows()) {
            var buildRows = new BuildRows(chunkJoin, table);
            wantsMore = IntStream.range(0, buildRows.morsels()).allMatch(buildRows.open(scratch, output)::run);
        }
    }

    private boolean probeAndMark(JoinTable table, boolean isLast, MemoryReservation scratch) {
        BatchConsumer probe =
                join.mode().emitsPairs() ? markingPairProbe(table, scratch) : table.openProbe(scratch, this::addMarks);
        RunCursor earlier = earlierMarks == null ? null : new RunCursor(earlierMarks, scratch);
        RunWriter later = overflow.newRun(List.of(DataType.BLOB));
        var markColumn = new FixedVector(Batch.CAPACITY, scratch);
        BatchConsumer marker = batch -> {
            beginMarks(batch, earlier);
            // An empty chunk wants no more probe rows, but they must be judged all the same.
            probe.push(batch);
            if (isLast) {
                return output.push(judge(batch, markColumn));
            }
            Scalar saved = Scalar.ofBytes(DataType.BLOB, Arrays.copyOf(marks, batch.count()));
            later.append(new Vector[] {new ConstantVector(saved)}, Selection.first(1));
            return wantsMore;
        };
        boolean complete = overflow.replay(probes, marker);
        if (earlierMarks != null) {
            earlierMarks.close();
        }
        earlierMarks = later.finish();
        return complete;
    }

    private void beginMarks(Batch batch, @Nullable RunCursor earlier) {
        if (earlier != null && earlier.advance()) {
            var saved = (BytesVector) earlier.column(0);
            System.arraycopy(saved.data(), saved.starts()[earlier.row()], marks, 0, batch.count());
        } else if (join.mode() == JoinMode.NULL_AWARE_MARK && !join.matchesPartially()) {
            Vector key = batch.column(join.keys().getFirst().probe().index());
            for (int row = 0; row < batch.count(); row++) {
                marks[row] = hasNullKey || key.isNull(row) ? Marks.UNKNOWN : Marks.FALSE;
            }
        } else {
            Arrays.fill(marks, Marks.FALSE);
        }
    }

    private BatchConsumer markingPairProbe(JoinTable table, MemoryReservation scratch) {
        var matches = new Matches(chunkJoin, table, scratch);
        return new PairProbe(chunkJoin.mode(), table, matches, pairs -> {
            PairProbe.markProbeRows(pairs.rows(), matches.probeRows(), marks, join.mode());
            return output.push(pairs);
        });
    }

    /** Takes probe rows with their marks in this chunk as a last column, or an empty batch that asks whether to go on. */
    private boolean addMarks(Batch marked) {
        if (marked.count() == 0) {
            return output.push(marked);
        }
        var mark = (FixedVector) marked.column(marked.columns().length - 1);
        for (int row = 0; row < marked.count(); row++) {
            if (marks[row] != Marks.TRUE && (mark.isNull(row) || mark.values()[row] != 0)) {
                marks[row] = mark.isNull(row) ? Marks.UNKNOWN : Marks.TRUE;
            }
        }
        return true;
    }

    /** What the join puts out for probe rows whose marks are final, besides their pairs. */
    private Batch judge(Batch batch, FixedVector markColumn) {
        if (join.mode().appendsMark()) {
            return Marks.append(batch.columns(), batch.rows(), marks, markColumn);
        }
        byte wanted = join.mode() == JoinMode.PROBE_SEMI ? Marks.TRUE : Marks.FALSE;
        List<DataType> padded = join.mode().emitsPairs() ? join.build().types() : List.of();
        Vector[] columns = Stream.concat(
                        Stream.of(batch.columns()),
                        padded.stream().map(type -> new ConstantVector(Scalar.nullOf(type))))
                .toArray(Vector[]::new);
        return new Batch(columns, Marks.select(marks, wanted, batch.rows(), selected));
    }
}
