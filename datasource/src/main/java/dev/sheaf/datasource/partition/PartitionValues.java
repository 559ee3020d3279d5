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
import java.util.Set;
import java.util.regex.Pattern;

/** Gives the values of one partition key their type. */
public final class PartitionValues {
    /** How Hive and Spark spell NULL, and how DuckDB does. */
    public static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");

    /** A number with a leading zero or plus is a code, and stays text. */
    private static final List<Spelling> SPELLINGS = List.of(
            new Spelling(DataType.BIGINT, Pattern.compile("0|-?[1-9]\\d*")),
            new Spelling(DataType.DATE, Pattern.compile("\\d{4}-\\d\\d-\\d\\d")),
            new Spelling(
                    DataType.TIMESTAMP, Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?")));

    private record Spelling(DataType type, Pattern pattern) {
        boolean fits(String text) {
            return pattern.matcher(text).matches() && Casts.converts(Scalar.ofText(text), type);
        }
    }

    private PartitionValues() {}

    static DataType detect(List<String> texts) {
        List<String> present =
                texts.stream().distinct().filter(text -> !NULLS.contains(text)).toList();
        return SPELLINGS.stream()
                .filter(spelling -> !present.isEmpty() && present.stream().allMatch(spelling::fits))
                .map(Spelling::type)
                .findFirst()
                .orElse(DataType.VARCHAR);
    }

    /** {@code texts} has a value for each of {@code files}. */
    static PathColumn parse(Field field, List<String> texts, List<StoredFile> files) {
        var parsed = new HashMap<String, Scalar>();
        var values = new ArrayList<Scalar>();
        for (int i = 0; i < texts.size(); i++) {
            StoredFile file = files.get(i);
            values.add(parsed.computeIfAbsent(texts.get(i), text -> parse(field, text, file)));
        }
        return new PathColumn(field, values);
    }

    private static Scalar parse(Field field, String text, StoredFile file) {
        if (NULLS.contains(text)) {
            return Scalar.nullOf(field.type());
        }
        try {
            BoundExpr value = new BoundExpr.Constant(Scalar.ofText(text));
            return Constants.evaluate(new BoundExpr.Call(new Operation.Cast(false), List.of(value), field.type()));
        } catch (SheafException e) {
            throw file.error(e.kind(), "its partition " + field.name() + "=" + text + " is no " + field.type(), e);
        }
    }
}
