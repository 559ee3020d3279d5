package dev.sheaf.datasource.prune;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PayoffTest {
    @Test
    void failuresThinOutTheTriesAndOneSuccessRestoresThem() {
        var payoff = new Payoff();
        assertThat(IntStream.rangeClosed(1, 100)
                        .filter(_ -> payoff.isWorthTrying())
                        .toArray())
                .containsExactly(1, 2, 3, 4, 8, 16, 32, 64);
        payoff.succeeded();
        assertThat(payoff.isWorthTrying()).isTrue();
    }
}
