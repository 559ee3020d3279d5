package dev.sheaf.storage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one request fetches: several ranges that lie near one another, or a stretch of a long one. Its owner guards it.
 *
 * @param <U> who wants ranges
 */
final class Piece<U> {
    record Wanted<U>(ByteRange range, U user) {}

    final Set<U> users = new LinkedHashSet<>();
    ByteRange range;

    /** Its place among the stretches of a long range, and its neighbours there. */
    int ordinal;

    @Nullable
    Piece<U> previous;

    @Nullable
    Piece<U> next;

    @Nullable
    Fetch fetch;

    /** Whether a reader has waited for it. If it is dropped after that, fetching it again might never end. */
    boolean wasAwaited;

    private Piece(ByteRange range, U user) {
        this.range = range;
        users.add(user);
    }

    /** Covers the ranges of files that are read by requests, with pieces of at most {@code mostBytes}. */
    static <U> List<Piece<U>> cover(List<Wanted<U>> ranges, long mostBytes) {
        var pieces = new ArrayList<Piece<U>>();
        ranges.stream()
                .filter(each -> each.range.length() > 0 && each.range.file().isReadByRequests())
                .sorted(Comparator.<Wanted<U>, String>comparing(
                                each -> each.range.file().path())
                        .thenComparingLong(each -> each.range.start()))
                .forEachOrdered(each -> {
                    Piece<U> last = pieces.isEmpty() ? null : pieces.getLast();
                    if (last != null
                            && last.ordinal == 0
                            && last.next == null
                            && last.range.mergesWith(each.range, mostBytes)) {
                        last.range = last.range.through(each.range);
                        last.users.add(each.user);
                    } else {
                        cut(each, mostBytes, pieces);
                    }
                });
        return pieces;
    }

    private static <U> void cut(Wanted<U> wanted, long mostBytes, List<Piece<U>> pieces) {
        ByteRange whole = wanted.range;
        long length = Math.ceilDiv(whole.length(), Math.ceilDiv(whole.length(), mostBytes));
        Piece<U> previous = null;
        for (long start = whole.start(); start < whole.end(); start += length) {
            var piece =
                    new Piece<>(new ByteRange(whole.file(), start, Math.min(start + length, whole.end())), wanted.user);
            if (previous != null) {
                piece.ordinal = previous.ordinal + 1;
                piece.previous = previous;
                previous.next = piece;
            }
            pieces.add(piece);
            previous = piece;
        }
    }
}
