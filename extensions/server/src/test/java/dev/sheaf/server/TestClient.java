package dev.sheaf.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightClientMiddleware;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.client.ClientCookieMiddleware;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Arrow's own Flight SQL client, on a connection that a test can drop. */
final class TestClient implements AutoCloseable {
    final BufferAllocator allocator = new RootAllocator();
    final ManagedChannel channel;
    final FlightClient flight;
    final FlightSqlClient sql;

    TestClient(URI server, String token) {
        var headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
        channel = NettyChannelBuilder.forAddress(new InetSocketAddress(server.getHost(), server.getPort()))
                .usePlaintext()
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .build();
        List<FlightClientMiddleware.Factory> cookies = List.of(new ClientCookieMiddleware.Factory());
        flight = FlightGrpcUtils.createFlightClient(allocator, channel, cookies);
        sql = new FlightSqlClient(flight);
    }

    List<String> rows(String query) {
        return rows(sql.execute(query));
    }

    /** Each row as its values with spaces between them. */
    List<String> rows(FlightInfo info) {
        var rows = new ArrayList<String>();
        FlightStream stream = open(info);
        try {
            while (stream.next()) {
                rows.addAll(rowsOf(stream.getRoot()));
            }
        } finally {
            abandon(stream);
        }
        return rows;
    }

    static List<String> rowsOf(VectorSchemaRoot batch) {
        var rows = new ArrayList<String>();
        for (int i = 0; i < batch.getRowCount(); i++) {
            int row = i;
            rows.add(batch.getFieldVectors().stream()
                    .map(column -> String.valueOf(column.getObject(row)))
                    .collect(Collectors.joining(" ")));
        }
        return rows;
    }

    FlightStream open(FlightInfo info) {
        return sql.getStream(info.getEndpoints().getFirst().getTicket());
    }

    static void abandon(FlightStream stream) {
        try {
            stream.close();
        } catch (FlightRuntimeException _) {
            // Closing reads on, and so reports a dropped connection, but has freed the stream.
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static void assertFails(FlightStatusCode code, String message, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        FlightRuntimeException.class,
                        e -> assertThat(e.status().code()).isEqualTo(code));
    }

    /** Drops the connection, whatever is under way. */
    @Override
    public void close() {
        channel.shutdownNow();
    }
}
