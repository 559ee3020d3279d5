package dev.sheaf.differential;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Choices that depend on a seed alone, or that replay earlier {@link Choices}. So that a failure shrinks well, a
 * generator lists its plainest alternative first, and wraps whatever could be left out in a {@link #part}.
 */
final class Dice {
    private static final String WHOLE = "whole";

    /** Null in a replay. */
    private final SplittableRandom random;

    private Part current;

    /** A part in the making, and what is left to replay of it. */
    private record Part(Choices made, Iterator<Integer> values, List<Choices> parts) {
        Part(Choices replayed) {
            this(
                    new Choices(replayed.rule(), new ArrayList<>(), new ArrayList<>()),
                    replayed.values().iterator(),
                    new ArrayList<>(replayed.parts()));
        }

        Choices take(String rule) {
            for (int i = 0; i < parts.size(); i++) {
                if (parts.get(i).rule().equals(rule)) {
                    return parts.remove(i);
                }
            }
            return Choices.plainest(rule);
        }
    }

    Dice(long seed) {
        random = new SplittableRandom(seed);
        current = new Part(Choices.plainest(WHOLE));
    }

    Dice(Choices replayed) {
        random = null;
        current = new Part(replayed);
    }

    Choices choices() {
        return current.made();
    }

    int below(int bound) {
        return choose(bound, () -> random.nextInt(bound));
    }

    boolean percent(int chance) {
        return choose(chance == 0 ? 1 : 2, () -> random.nextInt(100) < chance ? 1 : 0) == 1;
    }

    private int choose(int bound, IntSupplier roll) {
        int replayed = current.values().hasNext() ? current.values().next() % bound : 0;
        int value = random == null ? replayed : roll.getAsInt();
        current.made().values().add(value);
        return value;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String oneOf(String... choices) {
        return choices[below(choices.length)];
    }

    /** Keeps the choices of {@code maker} apart, so that editing them does not shift those that follow. */
    <T> T part(String rule, Supplier<T> maker) {
        Part outer = current;
        current = new Part(outer.take(rule));
        T made = maker.get();
        outer.made().parts().add(current.made());
        current = outer;
        return made;
    }

    /** The text, or else the empty string. */
    String maybe(int chance, Supplier<String> text) {
        return part("maybe", () -> percent(chance) ? text.get() : "");
    }

    /** Between {@code least} and {@code most} results of {@code item}. */
    <T> List<T> several(int least, int most, Supplier<T> item) {
        return part("several", () -> {
            var items = new ArrayList<T>();
            for (int i = 0; i < most; i++) {
                boolean needed = i < least;
                part("item", () -> (percent(50) || needed) && items.add(item.get()));
            }
            return items;
        });
    }
}
