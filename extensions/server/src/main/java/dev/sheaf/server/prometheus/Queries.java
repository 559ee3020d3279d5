package dev.sheaf.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.Result;
import dev.sheaf.promql.ResultType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import tools.jackson.core.JsonGenerator;

/** {@code query} and {@code query_range}. */
final class Queries {
    private static final int MAX_STEPS = 11_000;
    private static final int MAX_POINTS = 5_000_000;
    private static final Duration LOOKBACK = Duration.ofMinutes(5);

    private final Call call;
    private final JsonGenerator json;
    private final ResultType type;
    private final int limit;

    private Queries(Call call, ResultType type) {
        this.call = call;
        this.json = call.json();
        this.type = type;
        this.limit = call.parameters().limit();
        if (!call.parameters().duration("lookback_delta").orElse(LOOKBACK).equals(LOOKBACK)) {
            throw ApiError.badParameter("lookback_delta", "only 5m is supported");
        }
    }

    static void instant(Call call) throws IOException {
        Parameters parameters = call.parameters();
        Instant time = parameters.time("time").orElseGet(() -> now(call));
        var queries = new Queries(call, parameters.parsedQuery(ResultType::of));
        queries.answer(
                queries.type == ResultType.STRING
                        ? "SELECT epoch_us(ts), value FROM promql(?, ?)"
                        : "FROM promql_series(?, ?)",
                parameters.query(),
                time);
    }

    /** By the database's clock, which an application may have replaced. */
    private static Instant now(Call call) {
        long micros = call.run("SELECT epoch_us(now())").toList().getFirst().getLong(0);
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).truncatedTo(ChronoUnit.MILLIS);
    }

    static void range(Call call) throws IOException {
        Parameters parameters = call.parameters();
        Instant start = parameters.time("start").orElseThrow(() -> Parameters.missing("start"));
        Instant end = parameters.time("end").orElseThrow(() -> Parameters.missing("end"));
        Parameters.requireOrder(start, end);
        Duration step = parameters.duration("step").orElseThrow(() -> Parameters.missing("step"));
        if (start.until(end, ChronoUnit.MILLIS) / step.toMillis() > MAX_STEPS) {
            throw ApiError.badParameter("step", "a series may have " + MAX_STEPS + " steps. Take a longer step");
        }
        var _ = parameters.parsedQuery(ResultType::of);
        new Queries(call, ResultType.MATRIX)
                .answer("FROM promql_series(?, ?, ?, ?)", parameters.query(), start, end, step);
    }

    private void answer(String sql, Object... values) throws IOException {
        json.writeStartObject()
                .writeStringProperty("resultType", type.name().toLowerCase(Locale.ROOT))
                .writeName("result");
        try (Result result = call.run(sql, values)) {
            switch (type) {
                case STRING -> result.rows().forEach(row -> writePoint(row.getLong(0), String.valueOf(row.get(1))));
                case SCALAR -> writeAll(result);
                case VECTOR, MATRIX -> {
                    json.writeStartArray();
                    writeAll(result);
                    json.writeEndArray();
                }
            }
        }
        json.writeEndObject();
    }

    /** Each row is a series: its labels as JSON, a list of times, and one of values. */
    private void writeAll(Result result) throws IOException {
        long series = 0;
        long points = 0;
        try (ArrowReader reader = result.arrow()) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            while (reader.loadNextBatch()) {
                var times = (ListVector) batch.getVector(1);
                for (int row = 0; row < batch.getRowCount(); row++) {
                    if (++series > limit) {
                        call.truncate();
                        return;
                    }
                    points += times.getElementEndIndex(row) - times.getElementStartIndex(row);
                    if (points > MAX_POINTS) {
                        throw new ApiError(
                                ApiError.Type.EXECUTION,
                                "a result may have " + MAX_POINTS + " points. Take fewer series or a longer step");
                    }
                    writeSeries(batch, row);
                }
            }
        }
    }

    private void writeSeries(VectorSchemaRoot batch, int row) {
        if (type == ResultType.SCALAR) {
            writePoints(batch, row);
            return;
        }
        json.writeStartObject()
                .writeName("metric")
                .writeRawValue(new String(((VarCharVector) batch.getVector(0)).get(row), UTF_8));
        if (type == ResultType.VECTOR) {
            json.writeName("value");
            writePoints(batch, row);
        } else {
            json.writeArrayPropertyStart("values");
            writePoints(batch, row);
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private void writePoints(VectorSchemaRoot batch, int row) {
        var timeLists = (ListVector) batch.getVector(1);
        var valueLists = (ListVector) batch.getVector(2);
        var times = (TimeStampVector) timeLists.getDataVector();
        var values = (Float8Vector) valueLists.getDataVector();
        int value = valueLists.getElementStartIndex(row);
        for (int time = timeLists.getElementStartIndex(row); time < timeLists.getElementEndIndex(row); time++) {
            writePoint(times.get(time), Numbers.value(values.get(value++)));
        }
    }

    private void writePoint(long micros, String value) {
        json.writeStartArray()
                .writeNumber(Numbers.time(micros))
                .writeString(value)
                .writeEndArray();
    }
}
