package dev.sheaf.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class MetadataSizeTest {
    @Test
    void aTableCountsEachSchemaOnceAndIsRefusedBeforeItFillsTheHeap() {
        var file = new StoredFile("a.parquet", 1, Instant.EPOCH, Instant.EPOCH, "", null);
        long fifth = Runtime.getRuntime().maxMemory() / 5;
        var size = new MetadataSize.OfTable();
        var schema = new Object();
        size.add(file, 1, schema, fifth);
        size.add(file, 1, schema, fifth);
        assertThat(size.bytes()).isEqualTo(fifth + 2);
        assertThatThrownBy(() -> size.add(file, 1, new Object(), fifth))
                .hasMessageContainingAll("a.parquet", "1/4 of the heap");
    }
}
