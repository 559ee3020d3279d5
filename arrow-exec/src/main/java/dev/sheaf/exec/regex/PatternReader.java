package dev.sheaf.exec.regex;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cursor in a pattern, which reads the parts that stand for one character: literals, escapes and classes. */
final class PatternReader {
    private static final int MAX_RANGES = 1_000_000;

    /** A lone digit other than 0 would be a back-reference. */
    private static final Pattern OCTAL = Pattern.compile("0[0-7]{0,2}|[1-7][0-7]{1,2}");

    private static final Pattern HEX = Pattern.compile("x\\{0*(\\p{XDigit}{1,6})}|x(\\p{XDigit}{2})");
    private static final Pattern UNICODE_CLASS = Pattern.compile("\\\\([pP])(?:\\{(\\^?)(\\w*)}|(\\w))");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)(\\w*):]");
    private static final String CONTROL_LETTERS = "afnrtv";
    private static final String CONTROLS = "\7\f\n\r\t\13";

    private final String pattern;
    private int at;
    private long ranges;

    PatternReader(String pattern) {
        this.pattern = pattern;
    }

    boolean isAtEnd() {
        return at == pattern.length();
    }

    boolean sees(String text) {
        return pattern.startsWith(text, at);
    }

    boolean skip(String text) {
        boolean isNext = sees(text);
        at += isNext ? text.length() : 0;
        return isNext;
    }

    @Nullable
    MatchResult read(Pattern syntax) {
        Matcher matcher = syntax.matcher(pattern).region(at, pattern.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    /** The next character, whatever it is. */
    CharSet readLiteral(boolean ignoresCase) {
        int character = next();
        return finish(CharSet.range(character, character), ignoresCase, false);
    }

    CharSet readSet(boolean ignoresCase) {
        if (skip("[")) {
            return readBrackets(ignoresCase);
        }
        CharSet named = readEscapedClass(ignoresCase);
        if (named != null) {
            return named;
        }
        int character = readCharacter();
        return finish(CharSet.range(character, character), ignoresCase, false);
    }

    private CharSet readBrackets(boolean ignoresCase) {
        boolean isNegated = skip("^");
        var listed = new CharSet.Builder();
        List<CharSet> parts = new ArrayList<>();
        // A bracket in first place is a member.
        do {
            MatchResult posix = sees("[:") ? read(POSIX_CLASS) : null;
            CharSet named = posix == null
                    ? readEscapedClass(ignoresCase)
                    : finish(
                            NamedClasses.posix(posix.group(2)),
                            ignoresCase,
                            !posix.group(1).isEmpty());
            if (named == null) {
                readRange(listed);
            } else {
                parts.add(named);
            }
        } while (!skip("]"));
        parts.add(finish(listed.build(), ignoresCase, false));
        CharSet members = CharSet.union(parts);
        return isNegated ? members.complement() : members;
    }

    private void readRange(CharSet.Builder members) {
        int first = readCharacter();
        int last = !sees("-]") && skip("-") ? readCharacter() : first;
        if (last < first) {
            throw new InvalidPatternException("invalid character class range");
        }
        members.add(first, last);
    }

    private @Nullable CharSet readEscapedClass(boolean ignoresCase) {
        if (!sees("\\") || at + 1 == pattern.length()) {
            return null;
        }
        char letter = pattern.charAt(at + 1);
        CharSet perl = NamedClasses.perl(letter);
        if (perl != null) {
            at += 2;
            return finish(perl, ignoresCase, Character.isUpperCase(letter));
        }
        MatchResult unicode = read(UNICODE_CLASS);
        if (unicode == null) {
            return null;
        }
        String name = unicode.group(unicode.group(3) == null ? 4 : 3);
        return finish(NamedClasses.unicode(name), ignoresCase, (letter == 'P') != "^".equals(unicode.group(2)));
    }

    /** Cases are added before negating, so that {@code (?i)\W} matches no case of a letter. */
    private CharSet finish(@Nullable CharSet members, boolean ignoresCase, boolean isNegated) {
        if (members == null) {
            throw new InvalidPatternException("unknown character class");
        }
        CharSet cases = ignoresCase ? CaseFolding.close(members) : members;
        ranges += cases.rangeCount();
        PatternLimit.require(ranges, MAX_RANGES, "ranges of characters in its classes");
        return isNegated ? cases.complement() : cases;
    }

    private int readCharacter() {
        if (isAtEnd()) {
            throw new InvalidPatternException("missing closing ]");
        }
        return skip("\\") ? readEscape() : next();
    }

    private int readEscape() {
        if (isAtEnd()) {
            throw new InvalidPatternException("trailing backslash at end of expression");
        }
        MatchResult octal = read(OCTAL);
        if (octal != null) {
            return Integer.parseInt(octal.group(), 8);
        }
        MatchResult hex = read(HEX);
        int character = hex == null ? next() : Integer.parseInt(hex.group(hex.group(1) == null ? 2 : 1), 16);
        boolean isLetter = hex == null && character != '_' && CharSet.WORD.contains(character);
        int control = CONTROL_LETTERS.indexOf(character);
        if (character > Character.MAX_CODE_POINT || (isLetter && control < 0)) {
            throw new InvalidPatternException("invalid escape sequence");
        }
        return isLetter ? CONTROLS.charAt(control) : character;
    }

    private int next() {
        int character = pattern.codePointAt(at);
        at += Character.charCount(character);
        return character;
    }
}
