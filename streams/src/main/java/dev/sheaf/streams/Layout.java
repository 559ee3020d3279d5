package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import dev.sheaf.logical.statement.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Named columns, one of which holds each row's time: those of a stream, or of a summary's partial states. */
record Layout(String name, List<Field> fields, int timeField) {
    /** A stream's time is its first timestamp column. */
    static Layout ofStream(String name, List<Field> fields) {
        int timeField = IntStream.range(0, fields.size())
                .filter(field -> isTimestamp(fields.get(field).type()))
                .findFirst()
                .orElseThrow(
                        () -> new SheafException(ErrorKind.INVALID, "Stream " + name + " needs a TIMESTAMP column"));
        return new Layout(name, List.copyOf(fields), timeField);
    }

    private static boolean isTimestamp(DataType type) {
        return Timeline.isPoint(type) && !type.equals(DataType.DATE);
    }

    /** Whether it is the other, or what that has become by gaining columns. */
    boolean extendsOrIs(Layout other) {
        return name.equals(other.name) && Collections.indexOfSubList(fields, other.fields) == 0;
    }

    /** Rows from before the stream gained its last columns, with NULL in those. */
    Batch widen(Batch rows) {
        if (rows.columns().length >= fields.size()) {
            return rows;
        }
        var columns = new Vector[fields.size()];
        Arrays.setAll(
                columns,
                field -> field < rows.columns().length
                        ? rows.column(field)
                        : new ConstantVector(Scalar.nullOf(fields.get(field).type())));
        return new Batch(columns, rows.rows());
    }

    /** Those of {@code rows}, which start with these columns, that are later than {@code time}. */
    PlanNode after(long time, PlanNode rows) {
        return time == TumblingWindows.NEVER
                ? rows
                : new PlanNode.Filter(
                        rows,
                        Exprs.compare(
                                Comparison.GREATER,
                                rows.columns().get(timeField).ref(),
                                new Expr.Literal(time(time))));
    }

    DataType timeType() {
        return fields.get(timeField).type();
    }

    List<DataType> types() {
        return fields.stream().map(Field::type).toList();
    }

    List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    long ticks(Duration span) {
        return span.toNanos() / Timeline.NANOS_PER_MICRO * Timeline.ticksPerMicro(timeType());
    }

    /** A time without a zone is in UTC. An instant beyond the type's range gives the nearest end of it. */
    long ticks(Instant instant) {
        TimeUnit tick = timeType().equals(DataType.TIMESTAMP_NS) ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
        return tick.convert(Duration.between(Instant.EPOCH, instant));
    }

    /** A stream takes no time that is farther from 1970, so that neither windows nor retention can overflow. */
    long farthestTime() {
        return Long.MAX_VALUE - 2 * ticks(Statement.LONGEST_INTERVAL);
    }

    double seconds(double ticks) {
        return ticks / (double) ticks(Duration.ofSeconds(1));
    }

    Scalar time(long ticks) {
        return Scalar.ofLong(timeType(), ticks);
    }

    /** The rows of one or more tables under these columns, which are found by name and cast, or else are NULL. */
    PlanNode read(List<? extends Table> tables) {
        List<PlanNode> branches = tables.stream().map(this::read).toList();
        return branches.size() == 1 ? branches.getFirst() : new PlanNode.Union(branches, freshColumns(fields));
    }

    static PlanNode scan(Table table) {
        return new PlanNode.Scan(
                table, IntStream.range(0, table.fields().size()).boxed().toList(), freshColumns(table.fields()));
    }

    /** Throws unless {@code table} has a column for each of the {@code wanted} fields. */
    void requireIn(Table table, List<Integer> wanted) {
        for (int field : wanted) {
            String column = fields.get(field).name();
            if (table.fields().stream().noneMatch(each -> each.name().equalsIgnoreCase(column))) {
                throw new SheafException(
                        ErrorKind.INVALID, "The rows lack the column \"" + column + "\" of stream " + name);
            }
        }
    }

    private PlanNode read(Table table) {
        PlanNode scan = scan(table);
        if (table.fields().equals(fields)) {
            return scan;
        }
        var projection = new Projection();
        fields.forEach(field -> projection.add(field.name(), valueOf(field, scan.columns())));
        return projection.over(scan);
    }

    private Expr valueOf(Field field, List<Column> columns) {
        Column column = columns.stream()
                .filter(each -> each.name().equalsIgnoreCase(field.name()))
                .findFirst()
                .orElse(null);
        if (column == null) {
            return Exprs.nullOf(field.type());
        }
        if (!column.type().equals(field.type()) && !Casts.exists(column.type(), field.type())) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "A value of type " + column.type() + " cannot go into the " + field.type() + " column " + name + "."
                            + field.name());
        }
        return Conversions.cast(column.ref(), field.type());
    }

    /** {@code rows} has these columns. */
    Plan planOf(PlanNode rows) {
        return new Plan(List.of(), List.of(new Plan.Root(rows, names())));
    }

    static List<Column> freshColumns(List<Field> fields) {
        return fields.stream()
                .map(field -> Column.fresh(field.name(), field.type()))
                .toList();
    }
}
