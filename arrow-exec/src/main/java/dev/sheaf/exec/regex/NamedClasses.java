package dev.sheaf.exec.regex;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The classes of characters that a pattern can name. Each method gives null for an unknown name. */
final class NamedClasses {
    /** Indexed by {@link Character#getType}. Unassigned code points are in no category, and 17 is no type. */
    private static final List<String> CATEGORIES = List.of(
            "", "Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Me", "Mc", "Nd", "Nl", "No", "Zs", "Zl", "Zp", "Cc", "Cf", "",
            "Co", "Cs", "Pd", "Ps", "Pe", "Pc", "Po", "Sm", "Sc", "Sk", "So", "Pi", "Pf");

    /** Finding the members of one takes a pass over all code points. */
    private static final Map<String, CharSet> UNICODE = new ConcurrentHashMap<>();

    private NamedClasses() {}

    /** As in {@code \d}. */
    static @Nullable CharSet perl(int letter) {
        return switch (letter) {
            case 'd', 'D' -> CharSet.ranges("09");
            case 's', 'S' -> CharSet.ranges("\t\n\f\r  ");
            case 'w', 'W' -> CharSet.WORD;
            default -> null;
        };
    }

    /** As in {@code [[:alpha:]]}. */
    static @Nullable CharSet posix(String name) {
        return switch (name) {
            case "alnum" -> CharSet.ranges("09AZaz");
            case "alpha" -> CharSet.ranges("AZaz");
            case "ascii" -> CharSet.ranges("\0\177");
            case "blank" -> CharSet.ranges("\t\t  ");
            case "cntrl" -> CharSet.ranges("\0\37\177\177");
            case "digit" -> CharSet.ranges("09");
            case "graph" -> CharSet.ranges("!~");
            case "lower" -> CharSet.ranges("az");
            case "print" -> CharSet.ranges(" ~");
            case "punct" -> CharSet.ranges("!/:@[`{~");
            case "space" -> CharSet.ranges("\t\r  ");
            case "upper" -> CharSet.ranges("AZ");
            case "word" -> CharSet.WORD;
            case "xdigit" -> CharSet.ranges("09AFaf");
            default -> null;
        };
    }

    /** A general category, as in {@code \p{Lu}} and {@code \pL}, or a script, as in {@code \p{Greek}}. */
    static @Nullable CharSet unicode(String name) {
        if (name.equals("Any")) {
            return CharSet.ALL;
        }
        if (!name.isEmpty() && CATEGORIES.stream().anyMatch(category -> category.startsWith(name))) {
            return members(
                    name,
                    character -> CATEGORIES.get(Character.getType(character)).startsWith(name));
        }
        try {
            var script = Character.UnicodeScript.valueOf(name.toUpperCase(Locale.ROOT));
            return members(script.name(), character -> Character.UnicodeScript.of(character) == script);
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static CharSet members(String name, IntPredicate isMember) {
        return UNICODE.computeIfAbsent(name, _ -> {
            var members = new CharSet.Builder();
            for (int character = 0; character <= Character.MAX_CODE_POINT; character++) {
                if (isMember.test(character)) {
                    members.add(character, character);
                }
            }
            return members.build();
        });
    }
}
