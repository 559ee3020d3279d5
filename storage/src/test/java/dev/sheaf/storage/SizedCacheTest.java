package dev.sheaf.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.MemoryBudget;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SizedCacheTest {
    private final MemoryBudget budget = new MemoryBudget(100);
    private final SizedCache<Integer, String> cache = new SizedCache<>(budget, 6, String::length);

    @Test
    void dropsTheLeastRecentlyUsed() {
        cache.put(1, "one");
        cache.put(2, "old");
        cache.put(2, "two");
        assertThat(cache.get(1)).isEqualTo("one");
        cache.put(6, "six");
        assertThat(Stream.of(1, 2, 6).map(cache::get)).containsExactly("one", null, "six");
    }

    @Test
    void keepsTheNewestEvenIfItIsTooLarge() {
        cache.put(1, "one");
        cache.put(17, "seventeen");
        assertThat(Stream.of(1, 17).map(cache::get)).containsExactly(null, "seventeen");
    }

    @Test
    void isChargedToItsBudgetAndGivesWayToIt() {
        cache.put(1, "one");
        cache.put(2, "two");
        assertThat(budget.cached()).isEqualTo(6);
        budget.setLimit(4);
        assertThat(Stream.of(1, 2).map(cache::get)).containsExactly(null, "two");
        cache.put(3, "three");
        assertThat(cache.get(3)).isNull();
        assertThat(budget.cached()).isZero();
    }

    @Test
    void shrinksToAShareOfItsCapacityAndToNothing() {
        cache.put(1, "abc");
        cache.put(2, "def");
        cache.resize(0.5);
        assertThat(cache.get(1)).isNull();
        assertThat(cache.get(2)).isEqualTo("def");
        cache.resize(0);
        cache.put(3, "g");
        assertThat(cache.get(2)).isNull();
        assertThat(cache.get(3)).isNull();
    }
}
