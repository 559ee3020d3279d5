package dev.sheaf.exec.json;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The way from a document's root to one value or, if it has a wildcard, to several. */
public final class JsonPath {
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z]\\w*");

    /** One step down. */
    public sealed interface Step {}

    /** A step to at most one value. */
    public sealed interface Child extends Step {
        /** The value, or {@link JsonDocument#ABSENT}. */
        int of(JsonDocument document, int node);
    }

    /** {@code .name}. */
    public static final class Key implements Child {
        private final String name;
        private final byte[] bytes;

        public Key(String name) {
            this.name = name;
            bytes = name.getBytes(StandardCharsets.UTF_8);
        }

        public String name() {
            return name;
        }

        @Override
        public int of(JsonDocument document, int node) {
            return document.member(node, bytes);
        }

        @Override
        public String toString() {
            return PLAIN_KEY.matcher(name).matches()
                    ? "." + name
                    : ".\"" + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
    }

    /** {@code [2]}, from 0, or from the end if it is negative. */
    public record Index(long position) implements Child {
        /** {@code [#]}, the place after the last element. */
        public static final Index END = new Index(Long.MAX_VALUE);

        @Override
        public int of(JsonDocument document, int node) {
            return document.element(node, position);
        }

        @Override
        public String toString() {
            return "[" + position + "]";
        }
    }

    /** A part of a JSON pointer such as {@code /0}, which is a key in an object and a position in an array. */
    public record KeyOrIndex(Key key, Index index) implements Child {
        @Override
        public int of(JsonDocument document, int node) {
            return document.isArray(node) ? index.of(document, node) : key.of(document, node);
        }
    }

    /** A step to any number of values. */
    public enum Wildcard implements Step {
        /** {@code .*}. */
        MEMBERS,
        /** {@code [*]}. */
        ELEMENTS,
        /** Members and elements alike. */
        CHILDREN,
        /** {@code ..}: the value itself and all that it holds, level by level. */
        DESCENT
    }

    private final List<Step> steps;

    public JsonPath(List<? extends Step> steps) {
        this.steps = List.copyOf(steps);
    }

    /** Reads JSONPath if the text starts with $, a JSON pointer if it starts with /, and otherwise one key. */
    public static JsonPath parse(String text) {
        return new JsonPath(PathParser.parse(text));
    }

    public List<Step> steps() {
        return steps;
    }

    public boolean hasWildcard() {
        return steps.stream().anyMatch(Wildcard.class::isInstance);
    }

    /** Whether it has only keys and positions, which is when {@link #toString} spells it. */
    public boolean isPlain() {
        return steps.stream().allMatch(step -> step instanceof Key || step instanceof Index);
    }

    /** The value at a path without a wildcard, or {@link JsonDocument#ABSENT}. */
    public int find(JsonDocument document) {
        int node = JsonDocument.ROOT;
        for (int i = 0; i < steps.size() && node != ABSENT; i++) {
            node = ((Child) steps.get(i)).of(document, node);
        }
        return node;
    }

    /** Every value that matches. Each step gives a value once, so no path finds more than the document has. */
    public List<Integer> findAll(JsonDocument document) {
        List<Integer> nodes = List.of(JsonDocument.ROOT);
        for (Step step : steps) {
            var found = new ArrayList<Integer>();
            if (step == Wildcard.DESCENT) {
                descend(document, nodes, found);
            } else {
                nodes.forEach(node -> follow(step, document, node, found::add));
            }
            nodes = found;
        }
        return nodes;
    }

    private static void descend(JsonDocument document, List<Integer> nodes, List<Integer> found) {
        var seen = new HashSet<>(nodes);
        found.addAll(nodes);
        for (int i = 0; i < found.size(); i++) {
            follow(Wildcard.CHILDREN, document, found.get(i), child -> {
                if (!seen.contains(child)) {
                    found.add(child);
                }
            });
        }
    }

    private static void follow(Step step, JsonDocument document, int node, IntConsumer found) {
        if (step instanceof Child child) {
            int value = child.of(document, node);
            if (value != ABSENT) {
                found.accept(value);
            }
        } else if (step == Wildcard.CHILDREN || (step == Wildcard.MEMBERS) == document.isObject(node)) {
            for (int value = document.first(node); value != ABSENT; value = document.next(node, value)) {
                found.accept(value);
            }
        }
    }

    @Override
    public String toString() {
        return steps.stream().map(Step::toString).collect(Collectors.joining("", "$", ""));
    }
}
