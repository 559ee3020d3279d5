package dev.sheaf.exec.name;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SuggestionsTest {
    private static final List<String> NAMES = List.of("id", "name", "salary", "Hired");

    @Test
    void findsTheNearestInAnyCase() {
        assertThat(Suggestions.nearest("salry", NAMES)).contains("salary");
        assertThat(Suggestions.nearest("HRIED", NAMES)).contains("Hired");
        assertThat(Suggestions.hint("nmae", NAMES)).isEqualTo(". Did you mean \"name\"?");
    }

    @Test
    void offersNothingThatIsFarOff() {
        assertThat(Suggestions.hint("frobnicate", NAMES)).isEmpty();
        assertThat(Suggestions.hint("id", List.of())).isEmpty();
    }
}
