package dev.sheaf.engine.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Random choices that depend on a seed alone. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String oneOf(String... choices) {
        return choices[below(choices.length)];
    }

    /** Between {@code least} and {@code most} results of {@code item}. */
    <T> List<T> several(int least, int most, Supplier<T> item) {
        int count = least + below(most - least + 1);
        var items = new ArrayList<T>();
        while (items.size() < count) {
            items.add(item.get());
        }
        return items;
    }
}
