package dev.sheaf.server.flight;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.sheaf.Session;
import dev.sheaf.database.result.QueryOutput;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.server.access.ClientWait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CancelFlightInfoRequest;
import org.apache.arrow.flight.CancelStatus;
import org.apache.arrow.flight.CloseSessionRequest;
import org.apache.arrow.flight.CloseSessionResult;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.GetSessionOptionsRequest;
import org.apache.arrow.flight.GetSessionOptionsResult;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.Result;
import org.apache.arrow.flight.SchemaResult;
import org.apache.arrow.flight.SetSessionOptionsRequest;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.FlightSqlUtils;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionBeginTransactionRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionBeginTransactionResult;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionClosePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionEndTransactionRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionEndTransactionRequest.EndTransaction;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementIngest;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutUpdateResult;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Flight SQL's statements, transactions and sessions. A statement runs when the client asks for its FlightInfo, which so has the
 * exact schema, and whose ticket names the result that is already under way.
 */
final class SheafProducer extends MetadataProducer {
    private final Supplier<ClientWait> waits;

    SheafProducer(BufferAllocator allocator, Supplier<ClientWait> waits) {
        super(allocator);
        this.waits = waits;
    }

    // Every call comes through one of these five, which then dispatch on its command.

    @Override
    public FlightInfo getFlightInfo(CallContext context, FlightDescriptor descriptor) {
        return Call.serve(() -> super.getFlightInfo(context, descriptor));
    }

    @Override
    public SchemaResult getSchema(CallContext context, FlightDescriptor descriptor) {
        return Call.serve(() -> super.getSchema(context, descriptor));
    }

    @Override
    public void getStream(CallContext context, Ticket ticket, ServerStreamListener listener) {
        Call.run(() -> super.getStream(context, ticket, listener));
    }

    @Override
    public void doAction(CallContext context, Action action, StreamListener<Result> listener) {
        Call.run(() -> super.doAction(context, action, listener));
    }

    @Override
    public Runnable acceptPut(CallContext context, FlightStream stream, StreamListener<PutResult> listener) {
        return () -> Call.run(() -> {
            var _ = Upload.receive(waits, stream::getDescriptor);
            super.acceptPut(context, stream, listener).run();
        });
    }

    @Override
    public void listFlights(CallContext context, Criteria criteria, StreamListener<FlightInfo> listener) {
        listener.onCompleted();
    }

    /** The current call, which is about to run or prepare a statement that names this transaction, or none. */
    private static Call callWithin(ByteString transaction) {
        Call call = Call.current();
        call.client().reportLoss();
        call.client().requireTransaction(transaction);
        return call;
    }

    /** Drivers keep prepared statements from one transaction to the next, so one runs in whichever is open. */
    private static ClientScript prepared(ByteString handle) {
        Call call = Call.current();
        call.client().reportLoss();
        return new ClientScript(call, call.client().prepared().sqlOf(handle));
    }

    @Override
    public FlightInfo getFlightInfoStatement(
            CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
        return start(
                new ClientScript(callWithin(command.getTransactionId()), command.getQuery()), List.of(), descriptor);
    }

    @Override
    public FlightInfo getFlightInfoPreparedStatement(
            CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
        ByteString handle = command.getPreparedStatementHandle();
        return start(prepared(handle), Call.current().client().prepared().valuesOf(handle), descriptor);
    }

    private FlightInfo start(ClientScript script, List<Scalar> parameters, FlightDescriptor descriptor) {
        Call call = Call.current();
        ClientSession client = call.client();
        ByteString handle = client.results().open(() -> {
            QueryOutput rows = script.query(parameters);
            return rows == null ? null : new ResultSender(rows, client.context(), client.idle(), allocator);
        });
        Schema schema = handle.isEmpty()
                ? ResultSchemas.NO_COLUMNS
                : client.results().get(handle).schema();
        try {
            call.cancellation().check();
        } catch (SheafException e) {
            // Nobody will come for it.
            var _ = client.results().cancel(handle);
            throw e;
        }
        return info(
                schema,
                TicketStatementQuery.newBuilder().setStatementHandle(handle).build(),
                descriptor);
    }

    @Override
    public void getStreamStatement(TicketStatementQuery ticket, CallContext context, ServerStreamListener listener) {
        if (ticket.getStatementHandle().isEmpty()) {
            send(ResultSchemas.NO_COLUMNS, Stream.empty(), listener);
        } else {
            Call.current().client().results().get(ticket.getStatementHandle()).sendTo(listener);
        }
    }

    @Override
    public void getStreamPreparedStatement(
            CommandPreparedStatementQuery command, CallContext context, ServerStreamListener listener) {
        throw new SheafException(
                ErrorKind.INVALID, "That is no ticket of this server. Ask for the statement's FlightInfo");
    }

    @Override
    public void cancelFlightInfo(
            CancelFlightInfoRequest request, CallContext context, StreamListener<CancelStatus> listener) {
        boolean isCancelled = false;
        for (FlightEndpoint endpoint : request.getInfo().getEndpoints()) {
            Any ticket = FlightSqlUtils.parseOrThrow(endpoint.getTicket().getBytes());
            isCancelled |= ticket.is(TicketStatementQuery.class)
                    && Call.current()
                            .client()
                            .results()
                            .cancel(FlightSqlUtils.unpackOrThrow(ticket, TicketStatementQuery.class)
                                    .getStatementHandle());
        }
        reply(isCancelled ? CancelStatus.CANCELLED : CancelStatus.NOT_CANCELLABLE, listener);
    }

    @Override
    public SchemaResult getSchemaStatement(
            CommandStatementQuery command, CallContext context, FlightDescriptor descriptor) {
        var script = new ClientScript(callWithin(command.getTransactionId()), command.getQuery());
        return new SchemaResult(script.columns());
    }

    @Override
    public SchemaResult getSchemaPreparedStatement(
            CommandPreparedStatementQuery command, CallContext context, FlightDescriptor descriptor) {
        return new SchemaResult(prepared(command.getPreparedStatementHandle()).columns());
    }

    @Override
    public void createPreparedStatement(
            ActionCreatePreparedStatementRequest request, CallContext context, StreamListener<Result> listener) {
        Call call = callWithin(request.getTransactionId());
        Signature signature = new ClientScript(call, request.getQuery()).signature();
        var result = ActionCreatePreparedStatementResult.newBuilder()
                .setPreparedStatementHandle(call.client().prepared().create(request.getQuery()))
                .setDatasetSchema(ByteString.copyFrom(signature.columns().serializeAsMessage()))
                .setParameterSchema(ByteString.copyFrom(signature.parameters().serializeAsMessage()));
        reply(new Result(Any.pack(result.build()).toByteArray()), listener);
    }

    @Override
    public void closePreparedStatement(
            ActionClosePreparedStatementRequest request, CallContext context, StreamListener<Result> listener) {
        Call.current().client().prepared().unbind(request.getPreparedStatementHandle());
        listener.onCompleted();
    }

    @Override
    public Runnable acceptPutPreparedStatementQuery(
            CommandPreparedStatementQuery command,
            CallContext context,
            FlightStream stream,
            StreamListener<PutResult> listener) {
        return () -> {
            Call call = Call.current();
            // If this fails, the statement must not run with the values of the time before.
            call.client().prepared().unbind(command.getPreparedStatementHandle());
            var rows = new ArrayList<List<Scalar>>();
            new Upload(stream, waits).forEachAsRows(call, more -> {
                rows.addAll(more);
                if (rows.size() > 1) {
                    throw new SheafException(ErrorKind.UNSUPPORTED, "A query takes one row of parameters at a time");
                }
            });
            rows.forEach(values -> call.client().prepared().bind(command.getPreparedStatementHandle(), values));
            listener.onCompleted();
        };
    }

    @Override
    public Runnable acceptPutStatement(
            CommandStatementUpdate command,
            CallContext context,
            FlightStream stream,
            StreamListener<PutResult> listener) {
        return () -> acknowledge(
                new ClientScript(callWithin(command.getTransactionId()), command.getQuery()).update(), listener);
    }

    @Override
    public Runnable acceptPutPreparedStatementUpdate(
            CommandPreparedStatementUpdate command,
            CallContext context,
            FlightStream stream,
            StreamListener<PutResult> listener) {
        return () -> {
            ClientScript script = prepared(command.getPreparedStatementHandle());
            if (script.parameterCount() == 0) {
                acknowledge(script.update(), listener);
                return;
            }
            var upload = new Upload(stream, waits);
            if (upload.fields().isEmpty()) {
                throw new SheafException(ErrorKind.INVALID, "The statement's parameters have no values");
            }
            var changed = new AtomicLong();
            upload.forEachAsRows(Call.current(), rows -> changed.addAndGet(script.update(rows)));
            acknowledge(changed.get(), listener);
        };
    }

    @Override
    public Runnable acceptPutStatementBulkIngest(
            CommandStatementIngest command,
            CallContext context,
            FlightStream stream,
            StreamListener<PutResult> listener) {
        return () -> acknowledge(
                new Ingest(callWithin(command.getTransactionId()), command).run(new Upload(stream, waits)), listener);
    }

    /** The statement has committed, so no lack of room in the budget may keep the client from hearing of it. */
    private static void acknowledge(long rows, StreamListener<PutResult> listener) {
        byte[] count =
                DoPutUpdateResult.newBuilder().setRecordCount(rows).build().toByteArray();
        try (BufferAllocator unbudgeted = new RootAllocator();
                ArrowBuf buffer = unbudgeted.buffer(count.length)) {
            buffer.writeBytes(count);
            reply(PutResult.metadata(buffer), listener);
        }
    }

    @Override
    public void beginTransaction(
            ActionBeginTransactionRequest request,
            CallContext context,
            StreamListener<ActionBeginTransactionResult> listener) {
        ClientSession client = Call.current().client();
        client.reportLoss();
        reply(
                ActionBeginTransactionResult.newBuilder()
                        .setTransactionId(client.begin())
                        .build(),
                listener);
    }

    @Override
    public void endTransaction(
            ActionEndTransactionRequest request, CallContext context, StreamListener<Result> listener) {
        boolean commits = request.getAction() == EndTransaction.END_TRANSACTION_COMMIT;
        if (!commits && request.getAction() != EndTransaction.END_TRANSACTION_ROLLBACK) {
            throw new SheafException(ErrorKind.INVALID, "The request says neither to commit nor to roll back");
        }
        ClientSession client = Call.current().client();
        client.reportLoss();
        client.end(request.getTransactionId(), commits);
        listener.onCompleted();
    }

    @Override
    public void setSessionOptions(
            SetSessionOptionsRequest request, CallContext context, StreamListener<SetSessionOptionsResult> listener) {
        Session session = Call.current().client().session();
        reply(new SessionOptions(session).set(request.getSessionOptions()), listener);
    }

    @Override
    public void getSessionOptions(
            GetSessionOptionsRequest request, CallContext context, StreamListener<GetSessionOptionsResult> listener) {
        reply(new SessionOptions(Call.current().client().session()).get(), listener);
    }

    @Override
    public void closeSession(
            CloseSessionRequest request, CallContext context, StreamListener<CloseSessionResult> listener) {
        Call call = Call.current();
        call.client().giveUp();
        call.connection().close(call.client());
        reply(new CloseSessionResult(CloseSessionResult.Status.CLOSED), listener);
    }

    private static <T> void reply(T message, StreamListener<T> listener) {
        listener.onNext(message);
        listener.onCompleted();
    }

    @Override
    public void close() {}
}
