package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import java.util.stream.Collectors;

/** Lists, rows, structs and maps as text: {@code [1, NULL]}, {@code (1, Oslo)}, {@code {'city': Oslo}} and {@code {tea=2, jam=5}}. */
final class NestedText {
    private static final String PUNCTUATION = "[]{}(),:='\"";

    private NestedText() {}

    static String format(Scalar value, TimeZone zone) {
        DataType type = value.type();
        boolean isRow = NestedTypes.isRow(type);
        String brackets = isRow ? "()" : type.kind() == TypeKind.LIST ? "[]" : "{}";
        var text = new StringBuilder().append(brackets.charAt(0));
        NestedReader elements = new NestedReader().open(value.bytes(), 0, value.bytes().length);
        for (int i = 0; elements.next(); i++) {
            Checkpoint.at(i);
            TextLength.check((long) text.length() + elements.end() - elements.start());
            Scalar element = elements.get(type.kind() == TypeKind.STRUCT ? type.child(i) : type.element());
            text.append(i == 0 ? "" : ", ")
                    .append(
                            switch (type.kind()) {
                                case STRUCT ->
                                    (isRow ? "" : quoted(type.children().get(i).name()) + ": ")
                                            + element(element, zone);
                                case MAP ->
                                    element.elements().stream()
                                            .map(part -> element(part, zone))
                                            .collect(Collectors.joining("="));
                                default -> element(element, zone);
                            });
        }
        return text.append(isRow && type.children().size() == 1 ? "," : "")
                .append(brackets.charAt(1))
                .toString();
    }

    private static String element(Scalar value, TimeZone zone) {
        String text = TextForms.format(value, zone);
        return value.isNull() || value.type().isNested() || value.type().equals(DataType.JSON) || isUnambiguous(text)
                ? text
                : quoted(text);
    }

    private static boolean isUnambiguous(String text) {
        return !text.isEmpty()
                && text.strip().length() == text.length()
                && !text.equalsIgnoreCase("NULL")
                && text.chars().noneMatch(character -> PUNCTUATION.indexOf(character) >= 0);
    }

    private static String quoted(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
