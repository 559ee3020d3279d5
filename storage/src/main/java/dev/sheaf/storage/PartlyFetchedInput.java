package dev.sheaf.storage;

import java.nio.ByteBuffer;
import java.util.Map;

/** A file, of which some {@link SmallRanges} are at hand. It does not own {@code rest}, which has everything else. */
public record PartlyFetchedInput(Map<ByteRange, byte[]> fetched, FileInput rest) implements FileInput {
    @Override
    public StoredFile file() {
        return rest.file();
    }

    @Override
    public void read(long position, ByteBuffer target) {
        for (Map.Entry<ByteRange, byte[]> each : fetched.entrySet()) {
            ByteRange range = each.getKey();
            if (range.start() <= position && position + target.remaining() <= range.end()) {
                target.put(each.getValue(), (int) (position - range.start()), target.remaining());
                return;
            }
        }
        rest.read(position, target);
    }

    @Override
    public void close() {}
}
