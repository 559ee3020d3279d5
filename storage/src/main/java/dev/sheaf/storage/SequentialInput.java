package dev.sheaf.storage;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * A remote file that is read mostly forward, with large requests in flight ahead of its reader. It is ahead by a multiple
 * of what has been read without a jump, so a look at a file's head costs one small request.
 */
public final class SequentialInput implements FileInput {
    private static final long FIRST_REQUEST_BYTES = 64 << 10;
    private static final int GROWTH = 4;

    private final FileInput input;
    private final Fetches fetches;
    private final long end;
    private final long leastLead;

    /** They follow one another without gaps. */
    private final ArrayDeque<Fetch> ahead = new ArrayDeque<>();

    private long runStart;

    private SequentialInput(FileInput input, long end, long leastLead) {
        this.input = input;
        this.end = end;
        this.leastLead = leastLead;
        fetches = Fetches.of(input.file());
    }

    /** For a reader that may stop at any point. An input of a local file is returned as it is. */
    public static FileInput of(FileInput input) {
        return input.file().isReadByRequests()
                ? new SequentialInput(input, input.file().size(), 0)
                : input;
    }

    /** For a reader that will go on until {@code end}. */
    public static FileInput upTo(FileInput input, long end) {
        return input.file().isReadByRequests() ? new SequentialInput(input, end, end) : input;
    }

    @Override
    public StoredFile file() {
        return input.file();
    }

    @Override
    public void read(long position, ByteBuffer target) {
        long stop = position + target.remaining();
        while (target.hasRemaining()) {
            long next = stop - target.remaining();
            moveTo(next);
            fetchAhead(next, stop);
            if (ahead.isEmpty() || !ahead.getFirst().copy(next, target)) {
                dropAll();
                input.read(next, target);
            }
        }
    }

    private void moveTo(long position) {
        boolean goesOn = !ahead.isEmpty() && position == ahead.getLast().range().end();
        while (!ahead.isEmpty() && !ahead.getFirst().range().contains(position)) {
            ahead.removeFirst().drop();
        }
        runStart = ahead.isEmpty() && !goesOn ? position : runStart;
    }

    private void fetchAhead(long position, long stop) {
        long run = position - runStart;
        long lead = Math.min(Math.max(leastLead, run < FIRST_REQUEST_BYTES ? 0 : GROWTH * run), fetches.windowBytes());
        long length = Math.clamp(Math.max(lead / 2, stop - position), FIRST_REQUEST_BYTES, fetches.requestBytes());
        long from = ahead.isEmpty() ? position : ahead.getLast().range().end();
        while (from >= 0 && from < Math.min(end, stop + lead)) {
            Fetch fetch = fetches.tryStart(new ByteRange(file(), from, Math.min(from + length, end)), ahead.isEmpty());
            if (fetch == null) {
                return;
            }
            ahead.add(fetch);
            from = fetch.range().end();
        }
    }

    private void dropAll() {
        ahead.forEach(Fetch::drop);
        ahead.clear();
    }

    @Override
    public void close() {
        dropAll();
        input.close();
    }
}
