package dev.sheaf.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@link Dice} chose for one part of a query and for the parts inside it. Zero is always the plainest choice, and
 * is what a replay takes where one is missing. So any edit of this tree still spells a valid query.
 *
 * @param rule the rule of the grammar that made the part
 */
record Choices(String rule, List<Integer> values, List<Choices> parts) {
    static Choices plainest(String rule) {
        return new Choices(rule, List.of(), List.of());
    }

    /** Every tree that is one edit simpler than this, the larger edits first. */
    List<Choices> simplifications() {
        var simpler = new ArrayList<Choices>();
        for (int i = 0; i < parts.size(); i++) {
            simpler.add(new Choices(rule, values, replace(parts, i, List.of())));
            simpler.add(withPart(i, plainest(parts.get(i).rule())));
        }
        descendants().filter(part -> part.rule().equals(rule)).forEach(simpler::add);
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) != 0) {
                simpler.add(new Choices(rule, replace(values, i, List.of(0)), parts));
            }
        }
        for (int i = 0; i < parts.size(); i++) {
            for (Choices part : parts.get(i).simplifications()) {
                simpler.add(withPart(i, part));
            }
        }
        return simpler;
    }

    private Choices withPart(int position, Choices part) {
        return new Choices(rule, values, replace(parts, position, List.of(part)));
    }

    private Stream<Choices> descendants() {
        return parts.stream().flatMap(part -> Stream.concat(Stream.of(part), part.descendants()));
    }

    private static <T> List<T> replace(List<T> items, int position, List<T> replacement) {
        var edited = new ArrayList<>(items);
        edited.remove(position);
        edited.addAll(position, replacement);
        return edited;
    }
}
