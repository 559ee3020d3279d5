package dev.sheaf.streams;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.cast.Casts;
import dev.sheaf.exec.time.Timeline;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.plan.PlanNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Named columns, one of which holds each row's time: those of a stream, or of a summary's partial states. */
record Layout(String name, List<Field> fields, int timeField) {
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

    double seconds(double ticks) {
        return ticks / (double) ticks(Duration.ofSeconds(1));
    }

    Scalar time(long ticks) {
        return Scalar.ofLong(timeType(), ticks);
    }

    /** The rows of one or more tables under these columns, which are found by name and cast. */
    PlanNode read(List<? extends Table> tables) {
        List<PlanNode> branches = tables.stream().map(this::read).toList();
        return branches.size() == 1 ? branches.getFirst() : new PlanNode.Union(branches, freshColumns(fields));
    }

    private PlanNode read(Table table) {
        List<Column> columns = freshColumns(table.fields());
        var scan = new PlanNode.Scan(
                table, IntStream.range(0, columns.size()).boxed().toList(), columns);
        if (table.fields().equals(fields)) {
            return scan;
        }
        var projection = new Projection();
        fields.forEach(field -> projection.add(field.name(), valueOf(field, columns)));
        return projection.over(scan);
    }

    private Expr valueOf(Field field, List<Column> columns) {
        Column column = columns.stream()
                .filter(each -> each.name().equalsIgnoreCase(field.name()))
                .findFirst()
                .orElseThrow(() -> new SheafException(
                        ErrorKind.INVALID, "The rows lack the column \"" + field.name() + "\" of stream " + name));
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
