package dev.sheaf.exec.regex;

import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gives the characters that a program cannot tell apart one symbol, so that a table of transitions stays narrow.
 * {@code a\pL+} has three symbols: {@code a}, the other letters, and all else.
 */
final class Alphabet {
    /** Ascending from 0: the code points at which some set of the program begins or ends. */
    private final int[] intervalStarts;

    private final int[] symbolOfInterval;
    private final int[] symbolOfAscii = new int[CharSet.ASCII];
    private final int[] examples;
    private final boolean tellsNeighbors;

    Alphabet(Program program) {
        Set<CharSet> sets = new HashSet<>();
        boolean hasInnerChecks = false;
        for (int i = 0; i < program.size(); i++) {
            switch (program.get(i)) {
                case Instruction.Consume consume -> sets.add(consume.characters());
                case Instruction.Run run -> sets.add(run.characters());
                case Instruction.Check(Assertion assertion, int _) ->
                    hasInnerChecks |= assertion != Assertion.TEXT_START && assertion != Assertion.TEXT_END;
                default -> {}
            }
        }
        tellsNeighbors = hasInnerChecks;
        if (tellsNeighbors) {
            sets.add(CharSet.WORD);
            sets.add(CharSet.NEWLINE);
        }
        intervalStarts = boundsOf(sets);
        symbolOfInterval = new int[intervalStarts.length];
        examples = number(partition(sets));
        Arrays.setAll(symbolOfAscii, character -> symbolOfInterval[intervalOf(character)]);
    }

    private static int[] boundsOf(Set<CharSet> sets) {
        var bounds = new TreeSet<>(Set.of(0));
        for (CharSet set : sets) {
            for (int range = 0; range < set.rangeCount(); range++) {
                bounds.add(set.first(range));
                bounds.add(set.last(range) + 1);
            }
        }
        return bounds.stream().mapToInt(Integer::intValue).toArray();
    }

    /** A label for each interval, equal where every set treats them alike: each set relabels the intervals it holds. */
    private int[] partition(Set<CharSet> sets) {
        int[] labels = new int[intervalStarts.length];
        int labelCount = 1;
        for (CharSet set : sets) {
            Checkpoint.tick();
            Map<Integer, Integer> relabelled = new HashMap<>();
            for (int range = 0; range < set.rangeCount(); range++) {
                for (int i = intervalOf(set.first(range)); intervalStarts[i] <= set.last(range); i++) {
                    labels[i] = labelCount + denseNumber(relabelled, labels[i]);
                }
            }
            labelCount += relabelled.size();
        }
        return labels;
    }

    /** Makes the labels symbols, and returns a character of each. */
    private int[] number(int[] labels) {
        Map<Integer, Integer> symbols = new HashMap<>();
        int[] characters = new int[labels.length];
        for (int i = 0; i < labels.length; i++) {
            symbolOfInterval[i] = denseNumber(symbols, labels[i]);
            characters[symbolOfInterval[i]] = intervalStarts[i];
        }
        return Arrays.copyOf(characters, symbols.size());
    }

    private static int denseNumber(Map<Integer, Integer> numbers, int label) {
        return numbers.computeIfAbsent(label, _ -> numbers.size());
    }

    private int intervalOf(int character) {
        int found = Arrays.binarySearch(intervalStarts, character);
        return found >= 0 ? found : ~found - 1;
    }

    int size() {
        return examples.length;
    }

    int symbolOf(int character) {
        return character < CharSet.ASCII ? symbolOfAscii[character] : symbolOfInterval[intervalOf(character)];
    }

    int[] symbolsOfAscii() {
        return symbolOfAscii;
    }

    /** One of the characters of a symbol. */
    int example(int symbol) {
        return examples[symbol];
    }

    /** Merges the neighbors that the program treats alike, which spares an automaton states. */
    Neighbor simplify(Neighbor neighbor) {
        return tellsNeighbors || neighbor == Neighbor.EDGE ? neighbor : Neighbor.OTHER;
    }
}
