package dev.sheaf.exec.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.error.SheafException;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final int MB = 1 << 20;

    private final MemoryCeiling ceiling = new MemoryCeiling(100 * MB);
    private final MemoryBudget budget = ceiling.newBudget();
    private final MemoryBudget neighbour = ceiling.newBudget();

    /** Entries of a megabyte. */
    private static final class Cache {
        final CacheMemory memory;

        Cache(MemoryBudget budget) {
            memory = budget.cache(this::evict);
        }

        Cache filled() {
            while (memory.tryReserve(MB)) {
                assertThat(memory.held()).isLessThanOrEqualTo(100 * MB);
            }
            return this;
        }

        private void evict(long bytes) {
            memory.release(Math.ceilDiv(Math.min(bytes, memory.held()), MB) * MB);
        }
    }

    @Test
    void budgetsShareTheCeiling() {
        MemoryReservation theirs = neighbour.reservation("Table");
        theirs.reserve(70 * MB);
        MemoryReservation ours = budget.reservation("Sort");
        assertThat(ours.budgetLeft()).isEqualTo(30 * MB);
        assertThat(ours.expect(20 * MB)).isFalse();
        assertThat(ours.reserveIfPlentiful(MB)).isFalse();
        assertThatThrownBy(() -> ours.reserve(31 * MB))
                .isInstanceOf(SheafException.class)
                .hasMessageContaining("Other databases in this JVM hold " + 70 * MB);
        assertThat(budget.used()).isZero();

        theirs.close();
        assertThat(ours.expect(20 * MB)).isTrue();
        ours.reserve(100 * MB);
    }

    @Test
    void aLimitAboveTheCeilingHolds() {
        budget.setLimit(150 * MB);
        budget.reservation("Table").reserve(150 * MB);
        assertThat(ceiling.used()).isEqualTo(150 * MB);
    }

    @Test
    void anUnreachableBudgetGivesItsShareBack() {
        abandonBudget();
        budget.reservation("Table").reserve(90 * MB);
        assertThat(ceiling.used()).isEqualTo(90 * MB);
        assertThat(ceiling.tally.cached).hasValue(0);
        assertThat(ceiling.tally.expected).hasValue(0);
    }

    private void abandonBudget() {
        MemoryBudget abandoned = ceiling.newBudget();
        MemoryReservation table = abandoned.reservation("Table");
        table.reserve(80 * MB);
        table.expect(MB);
        new Cache(abandoned).filled();
    }

    @Test
    void aCacheFillsWhatIsFreeAndGivesWay() {
        budget.setLimit(80 * MB);
        Cache cache = new Cache(budget).filled();
        assertThat(budget.cached()).isEqualTo(80 * MB);

        MemoryReservation query = budget.reservation("Sort");
        assertThat(query.expect(40 * MB)).isTrue();
        query.reserve(30 * MB);
        assertThat(budget.cached()).isEqualTo(50 * MB);

        neighbour.reservation("Table").reserve(60 * MB);
        assertThat(budget.cached()).isEqualTo(10 * MB);

        budget.setLimit(35 * MB);
        assertThat(budget.cached()).isEqualTo(5 * MB);
        cache.memory.close();
        assertThat(budget.cached()).isZero();
    }

    @Test
    void aCacheThatKeepsItsEntriesCausesNoRefusal() {
        assertThat(budget.cache(_ -> {}).tryReserve(100 * MB)).isTrue();
        budget.reservation("Sort").reserve(100 * MB);
        assertThat(budget.used()).isEqualTo(100 * MB);
    }

    @Test
    void anAccountKnowsItsOwnUse() {
        budget.reservation("Table").reserve(7);
        try (MemoryAccount account = budget.account()) {
            MemoryReservation sort = account.reservation("Sort");
            sort.reserve(100);
            sort.child().reserve(50);
            sort.release(30);
            assertThat(account.used()).isEqualTo(120);
            assertThat(budget.used()).isEqualTo(127);
            sort.close();
            assertThat(account.used()).isZero();
        }
    }

    @Test
    void largeArraysAreChargedByRegions() {
        long region = HeapLayout.REGION_BYTES;
        MemoryReservation memory = MemoryReservation.unbudgeted();
        byte[] array = memory.bytes((int) (region / 2));
        assertThat(memory.held()).isEqualTo(region);
        array = memory.grow(array, region);
        assertThat(memory.held()).as("The header starts another region").isEqualTo(2 * region);
        memory.releaseArray(array.length, 1);
        assertThat(memory.held()).isZero();

        assertThat(memory.footprint(region * 34 / 100)).isEqualTo(region / 2);
        assertThat(memory.footprint(1000)).isEqualTo(1000);
        assertThat(HeapLayout.regionBytes(256 * MB)).isEqualTo(MB);
        assertThat(HeapLayout.regionBytes(6L << 30)).isEqualTo(4 * MB);
    }

    @Test
    void anArrayGrowsOnlyIfTheHeapHoldsBothCopies() {
        MemoryReservation memory = new MemoryCeiling(1000).newBudget().reservation("list");
        byte[] array = memory.grow(memory.bytes(240), 480);
        assertThatThrownBy(() -> memory.grow(array, 481)).hasMessageContaining("list needs 710 more bytes");
        assertThat(memory.held()).isEqualTo(480);
    }
}
