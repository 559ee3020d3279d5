package dev.sheaf.storage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fetches the scattered metadata of remote files, such as indexes, in one round trip. */
public final class SmallRanges {
    private SmallRanges() {}

    /** Leaves out those that are local, long or not within their files, or for which there is no memory. */
    public static Map<ByteRange, byte[]> fetch(Collection<ByteRange> ranges) {
        List<ByteRange> remote = ranges.stream()
                .filter(range -> range.file().isReadByRequests())
                .filter(range -> range.equals(ByteRange.within(range.file(), range.start(), range.length())))
                .toList();
        if (remote.isEmpty()) {
            return Map.of();
        }
        Fetches fetches = Fetches.of(remote.getFirst().file());
        long mostBytes = fetches.requestBytes();
        List<Piece<ByteRange>> pieces = Piece.cover(
                remote.stream()
                        .filter(range -> range.length() <= mostBytes)
                        .map(range -> new Piece.Wanted<>(range, range))
                        .toList(),
                mostBytes);
        var started = new ArrayList<Fetch>();
        try {
            long room = fetches.windowBytes();
            for (Piece<ByteRange> piece : pieces) {
                room -= piece.range.length();
                Fetch fetch = room < 0 ? null : fetches.tryStart(piece.range, true);
                if (fetch == null) {
                    break;
                }
                started.add(fetch);
            }
            var found = new HashMap<ByteRange, byte[]>();
            for (int i = 0; i < started.size(); i++) {
                byte[] bytes = started.get(i).await();
                long start = pieces.get(i).range.start();
                for (ByteRange range : bytes == null ? List.<ByteRange>of() : pieces.get(i).users) {
                    found.put(range, Arrays.copyOfRange(bytes, (int) (range.start() - start), (int)
                            (range.end() - start)));
                }
            }
            return found;
        } finally {
            started.forEach(Fetch::drop);
        }
    }
}
