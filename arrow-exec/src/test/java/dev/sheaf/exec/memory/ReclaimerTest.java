package dev.sheaf.exec.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReclaimerTest {
    private final Reclaimer reclaimer = new Reclaimer();
    private final List<String> freed = new ArrayList<>();

    @Test
    void memoryIsFreedWhenTheLastGuardThatCouldSeeItCloses() {
        long birth = reclaimer.now();
        Reclaimer.Guard first = reclaimer.guard().retain();
        Reclaimer.Guard second = reclaimer.guard();
        first.cover(() -> "snapshot");
        reclaimer.retire(birth, () -> freed.add("table"));
        try (Reclaimer.Guard _ = reclaimer.guard()) {
            second.close();
            first.close();
            assertThat(freed).isEmpty();
            first.close();
            assertThat(freed).containsExactly("table");
        }
    }

    @Test
    void aGuardDoesNotKeepWhatCameAfterItsSnapshot() {
        try (Reclaimer.Guard guard = reclaimer.guard()) {
            long seen = guard.cover(reclaimer::now);
            reclaimer.retire(seen, () -> freed.add("seen"));
            reclaimer.retire(reclaimer.now(), () -> freed.add("later"));
            assertThat(freed).containsExactly("later");
        }
    }
}
