package dev.sheaf.physical.runtime;

/**
 * A counter, such as {@code bytes_read}, summed over the scans that feed one query.
 *
 * @param own of the scans that feed no other query
 * @param shared of those that do. It is their whole count, so each of those queries reports it
 * @param repeated the part of {@code shared} that a query with a lower number reports too
 */
public record ScanTotal(long own, long shared, long repeated) {
    static final ScanTotal ZERO = new ScanTotal(0, 0, 0);

    static ScanTotal of(long count, boolean isShared, boolean isRepeated) {
        return isShared ? new ScanTotal(0, count, isRepeated ? count : 0) : new ScanTotal(count, 0, 0);
    }

    ScanTotal plus(ScanTotal other) {
        return new ScanTotal(own + other.own, shared + other.shared, repeated + other.repeated);
    }
}
