package dev.sheaf.physical.scan;

import java.util.BitSet;
import java.util.List;

/**
 * One pass over a table for any number of readers. In all their expressions, an input's index is a field of the table.
 *
 * @param pruning whether static filters may skip by statistics, indexes and dictionaries
 */
public record ScanRequest(List<ScanReader> readers, boolean pruning) {
    /** The fields that any reader reads. */
    public BitSet fields() {
        var fields = new BitSet();
        readers.forEach(reader -> fields.or(reader.fields()));
        return fields;
    }
}
