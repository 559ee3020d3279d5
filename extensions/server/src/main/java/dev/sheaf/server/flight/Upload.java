package dev.sheaf.server.flight;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowRows;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.arrow.BatchImport;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.server.access.ClientWait;
import io.grpc.Context;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.FlightStream;

/** The rows that a client sends in a DoPut call: parameters, or a table. For the call's thread. */
final class Upload {
    private final FlightStream stream;
    private final Supplier<ClientWait> waits;
    private final List<Field> fields;
    private boolean hasBatch;

    /** Waits for the first batch, or for the end. */
    Upload(FlightStream stream, Supplier<ClientWait> waits) {
        this.stream = stream;
        this.waits = waits;
        hasBatch = receive(waits, stream::next);
        if (!stream.hasRoot()) {
            throw new SheafException(ErrorKind.INVALID, "The client sent no schema");
        }
        fields = ArrowTypes.fields(stream.getSchema(), stream.getDictionaryProvider());
    }

    /** Waits for a message, until the client is gone or its time is up. Not every wait of Flight's ends by itself then. */
    static <T> T receive(Supplier<ClientWait> waits, Supplier<T> message) {
        Context context = Context.current();
        try (ClientWait wait = waits.get()) {
            Context.CancellationListener listener = _ -> wait.giveUp();
            context.addListener(listener, Runnable::run);
            try {
                return message.get();
            } catch (RuntimeException e) {
                throw e.getCause() instanceof InterruptedException
                        ? Statuses.error(CallStatus.TIMED_OUT, "The client sent nothing within the idle time")
                        : Statuses.error(
                                CallStatus.INVALID_ARGUMENT, "Cannot read the client's rows: " + e.getMessage());
            } finally {
                context.removeListener(listener);
            }
        }
    }

    List<Field> fields() {
        return fields;
    }

    /** Lends each batch to {@code consumer}. It returns only if the client has sent all that it meant to. */
    void forEach(Call call, Consumer<Batch> consumer) {
        try (MemoryReservation scratch = call.client().context().budget().reservation("A client's rows")) {
            var columns = new BatchImport(fields, scratch);
            for (; hasBatch; hasBatch = receive(waits, stream::next)) {
                ArrowRows rows = ArrowRows.of(stream.getRoot(), stream.getDictionaryProvider());
                for (long from = 0; from < rows.count(); from += Batch.CAPACITY) {
                    call.cancellation().check();
                    consumer.accept(read(columns, rows, (int) from));
                }
            }
        }
        call.cancellation().check();
    }

    private static Batch read(BatchImport columns, ArrowRows rows, int from) {
        try {
            return columns.read(rows, from, Math.min(Batch.CAPACITY, rows.count() - from));
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new SheafException(ErrorKind.DATA, "A batch of the client's is malformed: " + e.getMessage(), e);
        }
    }

    /** As {@link #forEach}, with each batch as rows of values. */
    void forEachAsRows(Call call, Consumer<List<List<Scalar>>> consumer) {
        forEach(
                call,
                batch -> consumer.accept(IntStream.range(0, batch.count())
                        .mapToObj(row -> valuesOf(batch, row))
                        .toList()));
    }

    private List<Scalar> valuesOf(Batch batch, int row) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> batch.column(i).get(row, fields.get(i).type()))
                .toList();
    }
}
