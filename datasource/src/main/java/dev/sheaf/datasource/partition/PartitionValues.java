package dev.sheaf.datasource.partition;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.regex.Pattern;

/** Gives the values of a table's partition keys their types. */
final class PartitionValues {
    private static final String NULL_WORD = "NULL";

    /** Two digits may be padded, as months, days and hours are. A longer number with a leading zero is a code. */
    private static final List<Spelling> SPELLINGS = List.of(
            new Spelling(DataType.BOOLEAN, "true|false"),
            new Spelling(DataType.BOOLEAN, "True|False"),
            new Spelling(DataType.BOOLEAN, "TRUE|FALSE"),
            new Spelling(DataType.BIGINT, "0|-?[1-9]\\d*"),
            new Spelling(DataType.BIGINT, "\\d\\d"),
            new Spelling(DataType.DATE, "\\d{4}-\\d\\d-\\d\\d"),
            new Spelling(
                    DataType.TIMESTAMP, "\\d{4}-\\d\\d-\\d\\d[ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?"));

    private final List<StoredFile> files;
    private final List<SortedMap<String, String>> folders;

    /** Some writers spell NULL as that word. A table that has the default partition is not theirs. */
    private final boolean isWordNull;

    /** All values must have one spelling, so that {@code 1} and {@code 01} cannot become the same value. */
    private record Spelling(DataType type, Pattern pattern) {
        Spelling(DataType type, String pattern) {
            this(type, Pattern.compile(pattern));
        }

        boolean fits(String text) {
            return pattern.matcher(text).matches() && Casts.converts(Scalar.ofText(text), type);
        }
    }

    /** @param folders of each file, as {@link HiveFolders#of} gives them, all with the same keys */
    PartitionValues(List<StoredFile> files, List<SortedMap<String, String>> folders) {
        this.files = files;
        this.folders = folders;
        isWordNull = folders.stream().noneMatch(values -> values.containsValue(HiveFolders.DEFAULT_PARTITION));
    }

    DataType detect(String key) {
        List<String> present = escaped(key).stream()
                .distinct()
                .filter(text -> !isNull(text))
                .map(HiveFolders::unescape)
                .toList();
        return SPELLINGS.stream()
                .filter(spelling -> !present.isEmpty() && present.stream().allMatch(spelling::fits))
                .map(Spelling::type)
                .findFirst()
                .orElse(DataType.VARCHAR);
    }

    private List<String> escaped(String key) {
        return folders.stream()
                .map(values -> Objects.requireNonNull(values.get(key)))
                .toList();
    }

    private boolean isNull(String escaped) {
        return escaped.equals(HiveFolders.DEFAULT_PARTITION) || (isWordNull && escaped.equals(NULL_WORD));
    }

    PathColumn parse(Field field) {
        List<String> texts = escaped(field.name());
        var parsed = new HashMap<String, Scalar>();
        var values = new ArrayList<Scalar>();
        for (int i = 0; i < texts.size(); i++) {
            StoredFile file = files.get(i);
            values.add(parsed.computeIfAbsent(texts.get(i), text -> parse(field, text, file)));
        }
        return new PathColumn(field, values);
    }

    private Scalar parse(Field field, String escaped, StoredFile file) {
        if (isNull(escaped)) {
            return Scalar.nullOf(field.type());
        }
        String text = HiveFolders.unescape(escaped);
        try {
            BoundExpr value = new BoundExpr.Constant(Scalar.ofText(text));
            return Constants.evaluate(new BoundExpr.Call(new Operation.Cast(false), List.of(value), field.type()));
        } catch (SheafException e) {
            throw file.error(e.kind(), "its partition " + field.name() + "=" + text + " is no " + field.type(), e);
        }
    }
}
