package dev.sheaf.server.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.apache.arrow.flight.FlightProducer.ServerStreamListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** A small result whose schema the protocol fixes. */
final class Listing {
    private Listing() {}

    /** Each row has its values by their columns' names. Other columns are NULL. */
    static void send(
            Schema schema,
            Iterable<Map<String, Object>> rows,
            BufferAllocator allocator,
            ServerStreamListener listener) {
        try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
            int count = 0;
            for (Map<String, Object> row : rows) {
                for (FieldVector column : root.getFieldVectors()) {
                    Object value = row.get(column.getName());
                    if (value != null) {
                        set(column, count, value);
                    }
                }
                count++;
            }
            root.setRowCount(count);
            listener.start(root);
            if (count > 0) {
                listener.putNext();
            }
            listener.completed();
        }
    }

    private static void set(FieldVector column, int row, Object value) {
        switch (value) {
            case String text -> ((VarCharVector) column).setSafe(row, text.getBytes(UTF_8));
            case Integer number -> ((IntVector) column).setSafe(row, number);
            case Boolean truth -> ((BitVector) column).setSafe(row, truth ? 1 : 0);
            default -> ((VarBinaryVector) column).setSafe(row, (byte[]) value);
        }
    }
}
