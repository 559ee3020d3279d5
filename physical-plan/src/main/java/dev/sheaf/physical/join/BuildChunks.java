package dev.sheaf.physical.join;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.physical.spill.RunReader;
import dev.sheaf.physical.spill.SpillRun;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Loads build rows from disk into one table after another, each as large as the budget allows. */
final class BuildChunks {
    private final HashJoinExec join;
    private final RunReader reader;
    private final MemoryReservation tableMemory;
    private @Nullable Batch upcoming;
    private JoinTable table;

    /** Loads the first chunk, which is empty if the run is. */
    BuildChunks(HashJoinExec join, SpillRun run, MemoryReservation memory) {
        this.join = join;
        this.reader = run.read(memory);
        this.tableMemory = memory.child();
        this.upcoming = reader.next();
        this.table = load();
    }

    private JoinTable load() {
        var loaded = new JoinTable(join, List.of(), 1, tableMemory);
        BuildCollector.Part part = loaded.collector().parts().add();
        long extraBytes = JoinTable.extraBytesPerRow(join);
        for (boolean hasRoom = true;
                upcoming != null && hasRoom;
                hasRoom = part.hasRoomToGrowAndBeIndexed(extraBytes)) {
            part.add(upcoming, 0);
            Checkpoint.pass();
            upcoming = reader.next();
        }
        return loaded;
    }

    boolean isLast() {
        return upcoming == null;
    }

    /** Makes the chunk in hand ready for probing. Call once for each. */
    JoinTable index() {
        table.prepareIndex();
        IntStream.range(0, table.seal()).forEach(table::fill);
        table.settle();
        return table;
    }

    /** Frees the chunk in hand, and loads the next. Returns false if there is none. */
    boolean advance() {
        if (isLast()) {
            return false;
        }
        table.close();
        table = load();
        return true;
    }
}
