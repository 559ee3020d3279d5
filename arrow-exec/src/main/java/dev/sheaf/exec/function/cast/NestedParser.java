package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the outermost level of what {@link NestedText} writes, and PostgreSQL's {@code {1,2}} for a list. The parts stay
 * text: {@code [[1, 2], 'a,b', NULL]} has the parts {@code [1, 2]}, {@code a,b} and NULL.
 */
final class NestedParser {
    private final String text;
    /** Where the closing bracket is. */
    private final int end;

    private int position = 1;
    private boolean isMalformed;

    private NestedParser(String text) {
        this.text = text;
        end = text.length() - 1;
    }

    /** The value of {@code type}, whose children are all VARCHAR, or null if the text is malformed. */
    static @Nullable Scalar parse(String padded, DataType type) {
        String text = padded.strip();
        if (type.kind() == TypeKind.STRUCT && text.startsWith("(") && text.endsWith(")")) {
            return new NestedParser(text).row(type);
        }
        boolean isBracketed = (text.startsWith("{") && text.endsWith("}"))
                || (type.kind() == TypeKind.LIST && text.startsWith("[") && text.endsWith("]"));
        return isBracketed ? new NestedParser(text).value(type) : null;
    }

    private @Nullable Scalar value(DataType type) {
        int fields = type.kind() == TypeKind.STRUCT ? type.children().size() : 0;
        var elements = new ArrayList<>(Collections.nCopies(fields, Scalar.nullOf(DataType.VARCHAR)));
        boolean isEmpty = text.substring(position, end).isBlank();
        while (!isEmpty && position <= end && !isMalformed) {
            if (type.kind() == TypeKind.LIST) {
                elements.add(part(','));
                continue;
            }
            Scalar key = part(fields > 0 ? ':' : '=');
            if (key.isNull() || position > end || (fields > 0 && type.indexOf(key.asText()) < 0)) {
                return null;
            }
            if (fields > 0) {
                elements.set(type.indexOf(key.asText()), part(','));
            } else {
                elements.add(NestedWriter.scalar(type.element(), List.of(key, part(','))));
            }
        }
        return isMalformed ? null : NestedWriter.scalar(type, elements);
    }

    /** It has a value for each field, and perhaps a last comma. PostgreSQL writes nothing for NULL. */
    private @Nullable Scalar row(DataType type) {
        var fields = new ArrayList<Scalar>();
        while (fields.size() < type.children().size() && position <= end && !isMalformed) {
            int start = position;
            Scalar field = part(',');
            fields.add(
                    text.substring(start, Math.min(position - 1, end)).isBlank()
                            ? Scalar.nullOf(DataType.VARCHAR)
                            : field);
        }
        boolean isWhole = fields.size() == type.children().size()
                && text.substring(Math.min(position, end), end).isBlank();
        return isWhole && !isMalformed ? NestedWriter.scalar(type, fields) : null;
    }

    /** Reads up to a separator that is outside all quotes and brackets, or to the end, and moves past it. */
    private Scalar part(char separator) {
        int start = position;
        int depth = 0;
        for (; position < end && (depth > 0 || text.charAt(position) != separator); position++) {
            switch (text.charAt(position)) {
                case '[', '{', '(' -> depth++;
                case ']', '}', ')' -> isMalformed |= --depth < 0;
                case '\'', '"' -> skipQuoted();
                default -> {}
            }
        }
        isMalformed |= depth != 0;
        String part = text.substring(start, Math.min(position++, end)).strip();
        return part.equalsIgnoreCase("NULL") ? Scalar.nullOf(DataType.VARCHAR) : Scalar.ofText(unquoted(part));
    }

    private void skipQuoted() {
        char quote = text.charAt(position++);
        while (position < end && text.charAt(position) != quote) {
            position += text.charAt(position) == '\\' ? 2 : 1;
        }
        isMalformed |= position >= end;
    }

    private static String unquoted(String part) {
        boolean isQuoted = part.length() > 1
                && (part.startsWith("'") || part.startsWith("\""))
                && part.endsWith(part.substring(0, 1));
        return isQuoted ? part.substring(1, part.length() - 1).replaceAll("(?s)\\\\(.)", "$1") : part;
    }
}
