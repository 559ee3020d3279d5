package dev.sheaf.storage;

import dev.sheaf.exec.stop.Network;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SequencedSet;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the ranges of one scan of remote files before its workers read them. Thread-safe.
 *
 * <p>The scan has numbered parts, which workers take in ascending order. A thread of its own asks the {@link Plan} for the
 * ranges of one part after another, merges near ones, and keeps a window of them fetched or in flight.
 *
 * <pre>{@code
 * try {
 *     ahead.enter(part);
 *     ahead.input(part, file).read(position, target);
 * } finally {
 *     ahead.leave(part);   // also for a part that was not entered
 * }
 * }</pre>
 *
 * A plan is only a hint. Whatever it lacks, or memory does not allow, is read from the file when it is asked for, and a
 * request that fails is an error only for a worker that reads its bytes.
 */
public final class ReadAhead implements AutoCloseable {
    /** The pace of a scan that is expected to read all its parts. */
    public static final int ALL_PARTS = Integer.MAX_VALUE;

    /** A request fills at least this much of the window, which bounds the number of small ones. */
    private static final long LEAST_CHARGE = 128 << 10;

    private static final int MOST_PARTS_MERGED = 256;

    /** A scan that has yet to start has one part in this many of a window. */
    private static final int EARLY_PARTS = 4;

    public interface Plan {
        /**
         * It is asked in ascending order, by one thread, which it may keep waiting.
         *
         * @param end the parts before this one are likely to follow
         */
        Ranges ranges(int part, int end);

        /** Whether anybody still wants the part. It must be quick. */
        boolean isWanted(int part);
    }

    /**
     * Each range is read forward.
     *
     * @param unlikely these are fetched, all at once, only when one of them is read
     */
    public record Ranges(List<ByteRange> likely, List<ByteRange> unlikely) {
        public static final Ranges NONE = new Ranges(List.of(), List.of());
    }

    /** Its pieces, by their offsets. */
    private static final class Part {
        final int number;
        final NavigableMap<Long, Piece<Part>> likely = new TreeMap<>();
        final NavigableMap<Long, Piece<Part>> unlikely = new TreeMap<>();
        List<ByteRange> unlikelyRanges = List.of();
        boolean isEntered;

        Part(int number) {
            this.number = number;
        }
    }

    private final Fetches fetches;
    private final Plan plan;
    private final int count;
    private final int firstParts;

    /** Those that are planned, and not yet left. */
    private final Map<Integer, Part> parts = new HashMap<>();

    private final BitSet left = new BitSet();

    /** Pieces that wait for room in the window, in the order in which they will be read. */
    private final SequencedSet<Piece<Part>> pending = new LinkedHashSet<>();

    private long bytesInWindow;
    private int planned;
    private int entered;
    private int partsRead;
    private boolean isClosed;
    private @Nullable Thread planner;

    /** The parts before this one may be fetched before a worker gets to them. */
    private volatile int horizon;

    /**
     * @param file one of the scan's that {@link StoredFile#isReadByRequests}
     * @param firstParts how many parts it may well stop after. From there on it is ahead by twice what has been read
     */
    public ReadAhead(StoredFile file, Plan plan, int count, int firstParts) {
        this.fetches = Fetches.of(file);
        this.plan = plan;
        this.count = count;
        this.firstParts = firstParts;
    }

    /** Begins on at most so many parts, although no worker has come yet. */
    public synchronized void start(int mostParts) {
        horizon = Math.max(horizon, Math.min(mostParts, firstParts));
        if (planner == null && !isClosed) {
            planner = Thread.ofVirtual().name("sheaf-read-ahead").start(Network.carried(this::planAll));
        }
        notifyAll();
    }

    /** If not, a worker should let the earlier parts end first, since they may make this one needless. */
    public boolean isDue(int part) {
        return part < Math.max(horizon, firstParts);
    }

    private void planAll() {
        try {
            for (int end = awaitRoom(); end > 0; end = awaitRoom()) {
                planRun(end);
            }
        } catch (InterruptedException | RuntimeException | OutOfMemoryError _) {
            // The workers read the rest for themselves, and meet the fault if it is in their way.
        } finally {
            synchronized (this) {
                planned = count;
                notifyAll();
            }
        }
    }

    /** The part before which planning may go on, or zero if it is over. */
    private synchronized int awaitRoom() throws InterruptedException {
        while (!isClosed && planned < count) {
            if (planned < horizon && pending.isEmpty() && bytesInWindow < window()) {
                return Math.min(Math.max(horizon, entered), count);
            } else if (planned < entered) {
                return entered;
            }
            wait();
        }
        return 0;
    }

    private long window() {
        return fetches.windowBytes() / (entered == 0 ? EARLY_PARTS : 1);
    }

    /** Plans about one request's worth of parts together, so that small ones can share it. */
    private void planRun(int end) {
        var run = new ArrayList<Part>();
        var wanted = new ArrayList<Piece.Wanted<Part>>();
        long mostBytes = fetches.requestBytes();
        long bytes = 0;
        int next = firstUnplanned();
        for (; next < end && bytes < mostBytes / 2 && run.size() < MOST_PARTS_MERGED; next++) {
            var part = new Part(next);
            Ranges ranges = plan.isWanted(next) ? plan.ranges(next, end) : Ranges.NONE;
            part.unlikelyRanges = ranges.unlikely();
            for (ByteRange range : ranges.likely()) {
                wanted.add(new Piece.Wanted<>(range, part));
                bytes += range.length();
            }
            run.add(part);
        }
        publish(run, Piece.cover(wanted, mostBytes), next);
    }

    private synchronized int firstUnplanned() {
        return planned;
    }

    private synchronized void publish(List<Part> run, List<Piece<Part>> pieces, int end) {
        pieces.sort(Comparator.<Piece<Part>>comparingInt(
                        piece -> piece.users.iterator().next().number)
                .thenComparingInt(piece -> piece.ordinal));
        for (Piece<Part> piece : pieces) {
            piece.users.forEach(part -> part.likely.put(piece.range.start(), piece));
            // A scan that may stop early gets the rest of a long range as it goes.
            if (piece.ordinal == 0 || firstParts == ALL_PARTS || partsRead >= firstParts) {
                pending.add(piece);
            }
        }
        for (Part part : run) {
            parts.put(part.number, part);
            if (isClosed || left.get(part.number)) {
                release(part);
            }
        }
        planned = end;
        fillWindow();
    }

    private void fillWindow() {
        while (!pending.isEmpty() && bytesInWindow < window()) {
            if (!tryStart(pending.getFirst(), false)) {
                break;
            }
        }
        notifyAll();
    }

    private boolean tryStart(Piece<Part> piece, boolean isDue) {
        Fetch fetch = piece.fetch;
        if (piece.users.isEmpty() || (fetch != null && (!fetch.isDropped() || piece.wasAwaited))) {
            return false;
        }
        Fetch started = fetches.tryStart(piece.range, isDue);
        if (started != null) {
            piece.fetch = started;
            pending.remove(piece);
            bytesInWindow += fetch == null ? charge(piece) : 0;
        }
        return started != null;
    }

    private static long charge(Piece<Part> piece) {
        return Math.max(piece.range.length(), LEAST_CHARGE);
    }

    /** Waits until the part is planned, and fetches the start of each of its likely ranges whatever the window. */
    public void enter(int number) {
        if (!arrive(number)) {
            Waits.until((time, unit) -> awaitPlan(number, time, unit));
        }
        synchronized (this) {
            Part part = parts.get(number);
            if (part != null) {
                part.isEntered = true;
                startFirstPieces(part.likely);
                fillWindow();
            }
        }
    }

    private synchronized boolean arrive(int number) {
        entered = Math.max(entered, number + 1);
        start(ALL_PARTS);
        return planned > number;
    }

    private synchronized boolean awaitPlan(int number, long time, TimeUnit unit) throws InterruptedException {
        if (planned <= number) {
            unit.timedWait(this, time);
        }
        return planned > number;
    }

    /** Only the piece that is being read evicts others, so the columns of a wide part cannot crowd one another out. */
    private void startFirstPieces(Map<Long, Piece<Part>> pieces) {
        pieces.values().stream().filter(piece -> piece.ordinal == 0).forEach(piece -> tryStart(piece, false));
    }

    /** A view of {@code file}, for a part of it that the caller has entered. Closing the view does nothing. */
    public FileInput input(int part, FileInput file) {
        return new FileInput() {
            @Override
            public StoredFile file() {
                return file.file();
            }

            @Override
            public void read(long position, ByteBuffer target) {
                readPart(part, file, position, target);
            }

            @Override
            public void close() {}
        };
    }

    private void readPart(int number, FileInput input, long position, ByteBuffer target) {
        long end = position + target.remaining();
        while (target.hasRemaining()) {
            long next = end - target.remaining();
            Fetch fetch = fetchAt(number, next);
            if (fetch == null || !fetch.copy(next, target)) {
                input.read(next, target);
            }
        }
    }

    private synchronized @Nullable Fetch fetchAt(int number, long position) {
        Part part = parts.get(number);
        if (part == null) {
            return null;
        }
        Piece<Part> piece = pieceAt(part.likely, position);
        if (piece == null && part.unlikelyRanges.stream().anyMatch(range -> range.contains(position))) {
            List<Piece.Wanted<Part>> wanted = part.unlikelyRanges.stream()
                    .map(range -> new Piece.Wanted<>(range, part))
                    .toList();
            Piece.cover(wanted, fetches.requestBytes()).forEach(each -> part.unlikely.put(each.range.start(), each));
            part.unlikelyRanges = List.of();
            startFirstPieces(part.unlikely);
        }
        piece = piece != null ? piece : pieceAt(part.unlikely, position);
        if (piece == null) {
            return null;
        }
        if (!piece.wasAwaited) {
            moveTo(piece);
        }
        return piece.fetch;
    }

    private static @Nullable Piece<Part> pieceAt(NavigableMap<Long, Piece<Part>> pieces, long position) {
        Map.Entry<Long, Piece<Part>> entry = pieces.floorEntry(position);
        return entry != null && entry.getValue().range.contains(position) ? entry.getValue() : null;
    }

    /** The window slides along a long range, so that a part may be much larger than it. */
    private void moveTo(Piece<Part> piece) {
        for (Piece<Part> passed = piece.previous; passed != null && !passed.users.isEmpty(); passed = passed.previous) {
            discard(passed);
        }
        tryStart(piece, true);
        piece.wasAwaited = true;
        if (piece.next != null && piece.ordinal > 0) {
            tryStart(piece.next, false);
        }
        fillWindow();
    }

    /** Frees the part, and cancels whatever nobody wants any more if the scan is one that may stop early. */
    public synchronized void leave(int number) {
        left.set(number);
        Part part = parts.get(number);
        if (part != null) {
            partsRead += part.isEntered ? 1 : 0;
            release(part);
        }
        if (firstParts != ALL_PARTS) {
            List.copyOf(parts.values()).stream()
                    .filter(other -> other.number >= entered && !plan.isWanted(other.number))
                    .forEach(this::release);
            if (partsRead > firstParts) {
                horizon = Math.max(horizon, Math.clamp(number + 1 + 2L * (partsRead - firstParts), 0, count));
            }
        }
        fillWindow();
    }

    private void release(Part part) {
        parts.remove(part.number);
        for (Map<Long, Piece<Part>> pieces : List.of(part.likely, part.unlikely)) {
            for (Piece<Part> piece : pieces.values()) {
                if (piece.users.remove(part) && piece.users.isEmpty()) {
                    discard(piece);
                }
            }
        }
    }

    private void discard(Piece<Part> piece) {
        piece.users.clear();
        pending.remove(piece);
        if (piece.fetch != null) {
            piece.fetch.drop();
            piece.fetch = null;
            bytesInWindow -= charge(piece);
        }
    }

    /** Stops all its requests. */
    @Override
    public synchronized void close() {
        isClosed = true;
        List.copyOf(parts.values()).forEach(this::release);
        if (planner != null) {
            planner.interrupt();
        }
    }
}
