package dev.sheaf.datasource.text;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.physical.scan.ScanOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A format's part in the one pass that both surveys a file and scans it by its guessed types. */
public interface ScanningSurvey extends AutoCloseable {
    /**
     * One chunk, after every value in it has been looked at.
     *
     * @param addition adds its findings to those of the chunks before it. These run in order, and one at a time
     * @param rows emits its rows, or is null if it has other types than were guessed
     */
    record Examined(Runnable addition, @Nullable Consumer<ScanOutput> rows) {}

    /** Cuts the next chunk, or returns null. Workers take turns at this, so it must not wait for memory. */
    @Nullable
    TextChunk next() throws IOException;

    /**
     * Any worker may call this. It keeps the wanted fields as it goes, so that nothing is parsed again.
     *
     * @param memory is closed after the rows are emitted
     */
    Examined examine(TextChunk chunk, BitSet fields, MemoryReservation memory);

    /** After the last addition: keeps the survey for later queries, and says whether it has the guessed types. */
    boolean finish();

    @Override
    void close() throws IOException;
}
