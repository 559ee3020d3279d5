package dev.sheaf.datasource.parquet.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    @Test
    void anIdleBufferIsKeptUntilAQueryNeedsItsRoom() {
        var budget = new MemoryBudget(1_000_000);
        var pool = new BufferPool(budget);
        MemoryReservation scan = budget.reservation("Scan");
        ByteBuffer buffer = pool.take(64_000, false, scan);
        pool.giveBack(buffer, scan);
        assertThat(budget.used()).isZero();
        assertThat(budget.cached()).isEqualTo(buffer.capacity());

        assertThat(pool.take(64_000, false, scan)).isSameAs(buffer);
        assertThat(budget.cached()).isZero();

        pool.giveBack(buffer, scan);
        budget.reservation("Sort").reserve(990_000);
        assertThat(budget.cached()).isZero();
    }
}
