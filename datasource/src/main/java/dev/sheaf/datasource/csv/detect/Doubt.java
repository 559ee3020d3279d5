package dev.sheaf.datasource.csv.detect;

import java.nio.charset.StandardCharsets;

/** A value that has several readings, and the offset of its row. */
record Doubt(long offset, String value) {
    static Doubt of(byte[] data, int start, int end, long offset) {
        return new Doubt(offset, new String(data, start, end - start, StandardCharsets.UTF_8).strip());
    }
}
