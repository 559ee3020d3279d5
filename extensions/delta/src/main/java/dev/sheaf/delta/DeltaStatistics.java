package dev.sheaf.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.datasource.listed.ListedRows;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file's statistics. Writers cut strings and timestamps short, and pass numbers through floating point, so each bound
 * is moved outwards by as much as that can have lost. What is missing or makes no sense is unknown.
 */
record DeltaStatistics(JsonNode root) {
    private static final long MICROS_PER_MILLI = 1000;

    /** The digits that survive a double. */
    private static final int MAX_TRUSTED_PRECISION = 15;

    static DeltaStatistics parse(@Nullable String json) {
        try {
            return new DeltaStatistics(DeltaFolder.JSON.readTree(json == null ? "" : json));
        } catch (JsonProcessingException _) {
            return parse(null);
        }
    }

    /** A value as the log spells it, or null if that is none of the type. A time without an offset is in UTC. */
    static @Nullable Scalar value(String text, DataType type) {
        if (type.equals(DataType.VARCHAR) || type.equals(DataType.BLOB)) {
            return Scalar.ofBytes(type, text.getBytes(StandardCharsets.UTF_8));
        }
        Scalar value = Constants.evaluate(new BoundExpr.Call(
                new Operation.Cast(true), List.of(new BoundExpr.Constant(Scalar.ofText(text))), type));
        return value.isNull() ? null : value;
    }

    long rowCount() {
        return Math.max(root.path("numRecords").asLong(ListedRows.UNCOUNTED), ListedRows.UNCOUNTED);
    }

    Bounds bounds(List<String> path, DataType type) {
        long nulls = find("nullCount", path).asLong(-1);
        if (nulls > 0 && nulls == rowCount()) {
            return Bounds.ONLY_NULL;
        }
        Scalar min = bound("minValues", path, type);
        Scalar max = bound("maxValues", path, type);
        Range range = min == null || max == null || min.compareTo(max) > 0 ? Range.ALL : widened(min, max, type);
        return new Bounds(nulls != 0, type.isFloating() ? List.of(range, Range.nan(type)) : List.of(range));
    }

    private JsonNode find(String statistic, List<String> path) {
        JsonNode node = root.path(statistic);
        for (String name : path) {
            node = node.path(name);
        }
        return node;
    }

    private @Nullable Scalar bound(String statistic, List<String> path, DataType type) {
        JsonNode node = find(statistic, path);
        Scalar value = node.isValueNode() && !node.isNull() ? value(node.asText(), type) : null;
        return Range.isNan(value) ? null : value;
    }

    private static Range widened(Scalar min, Scalar max, DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DATE -> new Range(min, max);
            case DECIMAL -> type.precision() <= MAX_TRUSTED_PRECISION ? new Range(min, max) : Range.ALL;
            case VARCHAR -> Range.upToAllStartingWith(min, withoutFiller(max));
            case TIMESTAMP, TIMESTAMPTZ ->
                new Range(
                        Scalar.ofLong(type, Math.min(min.low(), min.low() - MICROS_PER_MILLI)),
                        Scalar.ofLong(type, Math.max(max.low(), max.low() + MICROS_PER_MILLI)));
            // A DOUBLE may have been a REAL when its bounds were printed.
            case REAL, DOUBLE ->
                new Range(
                        Scalar.ofDouble(type, Math.nextDown((float) min.asDouble())),
                        Scalar.ofDouble(type, Math.nextUp((float) max.asDouble())));
            default -> Range.ALL;
        };
    }

    /** Spark has ended a cut maximum with U+FFFD, which is the greatest character only in UTF-16's order. */
    private static Scalar withoutFiller(Scalar max) {
        String text = max.asText();
        return text.endsWith("\uFFFD") ? Scalar.ofText(text.substring(0, text.length() - 1)) : max;
    }
}
