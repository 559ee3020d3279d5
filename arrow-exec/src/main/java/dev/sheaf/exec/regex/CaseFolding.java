package dev.sheaf.exec.regex;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Unicode's simple case folding, by which k, K and the Kelvin sign are one letter. */
final class CaseFolding {
    /** No script with cases lies beyond the second plane. */
    private static final int END_OF_CASES = 0x20000;

    /** They are cases of I and i in Turkish alone. */
    private static final int CAPITAL_DOTTED_I = 0x130;

    private static final int SMALL_DOTLESS_I = 0x131;

    /** All the cases of each character that has several. */
    private static final NavigableMap<Integer, List<Integer>> CASES = findCases();

    private CaseFolding() {}

    private static NavigableMap<Integer, List<Integer>> findCases() {
        Map<Integer, List<Integer>> byFolded = new HashMap<>();
        for (int character = 0; character < END_OF_CASES; character++) {
            int folded = Character.toLowerCase(Character.toUpperCase(character));
            if (folded != character && character != CAPITAL_DOTTED_I && character != SMALL_DOTLESS_I) {
                byFolded.computeIfAbsent(folded, first -> new ArrayList<>(List.of(first)))
                        .add(character);
            }
        }
        var cases = new TreeMap<Integer, List<Integer>>();
        byFolded.values().forEach(letter -> letter.forEach(character -> cases.put(character, letter)));
        return cases;
    }

    /** The set with every case of its members. */
    static CharSet close(CharSet set) {
        var closed = new CharSet.Builder();
        closed.add(set);
        for (int range = 0; range < set.rangeCount(); range++) {
            int first = set.first(range);
            int last = set.last(range);
            for (List<Integer> letter : CASES.subMap(first, last + 1).values()) {
                for (int character : letter) {
                    if (character < first || character > last) {
                        closed.add(character, character);
                    }
                }
            }
        }
        return closed.build();
    }
}
