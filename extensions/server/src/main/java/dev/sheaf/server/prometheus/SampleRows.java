package dev.sheaf.server.prometheus;

import dev.sheaf.Column;
import dev.sheaf.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.TimeStampMicroVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The rows that one request adds to a stream: each a time, a number and some texts. */
final class SampleRows implements AutoCloseable {
    private final Destination stream;
    private final TimeStampMicroVector times;
    private final Float8Vector values;
    private final List<VarCharVector> texts;
    private final List<FieldVector> columns;
    private int count;

    SampleRows(Destination stream, BufferAllocator allocator, String valueColumn, String... textColumns) {
        this.stream = stream;
        times = new TimeStampMicroVector("ts", allocator);
        values = new Float8Vector(valueColumn, allocator);
        texts = Stream.of(textColumns)
                .map(name -> new VarCharVector(name, allocator))
                .toList();
        columns = new ArrayList<>(List.of(times, values));
        columns.addAll(texts);
    }

    /** The value keeps its bits, by which a staleness marker differs from other NaNs. */
    void add(long micros, double value, byte[]... utf8) {
        times.setSafe(count, micros);
        values.setSafe(count, value);
        for (int column = 0; column < utf8.length; column++) {
            texts.get(column).setSafe(count, utf8[column]);
        }
        count++;
    }

    /** Returns once the rows are as durable as the stream makes them. */
    void store(Session session) {
        if (count > 0) {
            stream.createIfAbsent(session);
            var all = new ArrayList<>(columns);
            // Appending wants every column, also those that the user has added.
            for (Column column : session.table(stream.tableName()).columns()) {
                if (columns.stream().noneMatch(own -> own.getName().equalsIgnoreCase(column.name()))) {
                    all.add(new NullVector(column.name()));
                }
            }
            var batch = new VectorSchemaRoot(all);
            batch.setRowCount(count);
            session.append(stream.tableName(), batch);
        }
    }

    @Override
    public void close() {
        columns.forEach(FieldVector::close);
    }
}
