package dev.sheaf.exec.json;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.json.JsonPath.Index;
import dev.sheaf.exec.json.JsonPath.KeyOrIndex;
import dev.sheaf.exec.json.JsonPath.Step;
import dev.sheaf.exec.json.JsonPath.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the three spellings of a {@link JsonPath}. */
final class PathParser {
    private static final Pattern POINTER_INDEX = Pattern.compile("0|[1-9]\\d{0,17}");
    private static final Pattern SUBSCRIPT = Pattern.compile("\\[(?:(\\*)|#|(#?-)?(\\d{1,18}))]");

    private final String text;
    private final List<Step> steps = new ArrayList<>();
    private int position = 1;

    private PathParser(String text) {
        this.text = text;
    }

    static List<Step> parse(String text) {
        List<Step> steps;
        if (text.startsWith("$")) {
            steps = new PathParser(text).readSteps();
        } else if (text.startsWith("/")) {
            steps = Stream.of(text.substring(1).split("/", -1))
                    .map(PathParser::pointerStep)
                    .toList();
        } else {
            steps = text.isEmpty() ? List.of() : List.of(text.equals("*") ? Wildcard.MEMBERS : new JsonPath.Key(text));
        }
        JsonDocument.requireDepth(steps.size());
        return steps;
    }

    private static Step pointerStep(String token) {
        var key = new JsonPath.Key(token.replace("~1", "/").replace("~0", "~"));
        if (token.equals("-")) {
            return new KeyOrIndex(key, Index.END);
        }
        return POINTER_INDEX.matcher(token).matches() ? new KeyOrIndex(key, new Index(Long.parseLong(token))) : key;
    }

    private List<Step> readSteps() {
        while (position < text.length()) {
            if (accept("..") || accept(".**")) {
                readDescent();
            } else if (accept(".")) {
                steps.add(accept("*") ? Wildcard.MEMBERS : readKey());
            } else {
                steps.add(readSubscript());
            }
        }
        return steps;
    }

    /** What follows it applies at every level. */
    private void readDescent() {
        steps.add(Wildcard.DESCENT);
        if (position == text.length() || accept("*")) {
            steps.add(Wildcard.CHILDREN);
        } else if (!isAtStep()) {
            steps.add(readKey());
        }
    }

    private JsonPath.Key readKey() {
        int start = position;
        if (!accept("\"")) {
            while (position < text.length() && !isAtStep()) {
                position++;
            }
            require(position > start, "a key must follow the dot");
            return new JsonPath.Key(text.substring(start, position));
        }
        var name = new StringBuilder();
        while (!accept("\"")) {
            require(position < text.length(), "a quoted key is not closed");
            position += text.startsWith("\\\"", position) || text.startsWith("\\\\", position) ? 1 : 0;
            name.append(text.charAt(position++));
        }
        return new JsonPath.Key(name.toString());
    }

    private Step readSubscript() {
        Matcher subscript = SUBSCRIPT.matcher(text).region(position, text.length());
        require(subscript.lookingAt(), "a step is .key, .\"key\", .*, ..key, [0], [-1], [#-1] or [*]");
        position = subscript.end();
        if (subscript.group(3) == null) {
            return subscript.group(1) == null ? Index.END : Wildcard.ELEMENTS;
        }
        long count = Long.parseLong(subscript.group(3));
        return new Index(subscript.group(2) == null ? count : -count);
    }

    private boolean isAtStep() {
        return text.charAt(position) == '.' || text.charAt(position) == '[';
    }

    private boolean accept(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    private void require(boolean holds, String rule) {
        if (!holds) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The JSON path '" + text + "' is wrong at character " + (position + 1) + ": " + rule);
        }
    }
}
