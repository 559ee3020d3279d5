package dev.sheaf.storage;

/** The bytes of a file from {@code start} up to {@code end}. */
public record ByteRange(StoredFile file, long start, long end) {
    /** Ranges this near are fetched as one, since the bytes between them cost less than a request. */
    private static final long NEAR_BYTES = 64 << 10;

    /** As much as lies within the file, for an offset and a length that come unchecked from the file itself. */
    public static ByteRange within(StoredFile file, long offset, long length) {
        long start = Math.clamp(offset, 0, file.size());
        return new ByteRange(file, start, start + Math.clamp(length, 0, file.size() - start));
    }

    public long length() {
        return end - start;
    }

    boolean contains(long position) {
        return start <= position && position < end;
    }

    /** Whether one request of at most {@code mostBytes} should fetch both this and {@code next}. */
    boolean mergesWith(ByteRange next, long mostBytes) {
        return next.start >= start
                && next.start - end <= NEAR_BYTES
                && next.end - start <= mostBytes
                && file.equals(next.file);
    }

    ByteRange through(ByteRange next) {
        return new ByteRange(file, start, Math.max(end, next.end));
    }
}
