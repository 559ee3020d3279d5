package dev.sheaf.server.prometheus;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NO_CONTENT;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.net.HttpURLConnection.HTTP_UNSUPPORTED_TYPE;

import com.google.protobuf.CodedInputStream;
import dev.sheaf.Session;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.http.HttpError;
import dev.sheaf.server.http.Request;
import dev.sheaf.server.http.Route;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.arrow.memory.RootAllocator;

/**
 * Receives remote write 1.0. A sender drops a request for good on a status of 4xx, and sends it again on 5xx. So only a
 * fault in the request itself gets 4xx, and nothing that the database throws does. A repeated sample is harmless.
 */
public final class RemoteWrite implements Route {
    public static final String PATH = PrometheusApi.PATH + "write";

    private static final Pattern VERSION_1 = Pattern.compile(
            "application/x-protobuf\\s*(;\\s*proto=\"?prometheus\\.WriteRequest\"?\\s*)?", Pattern.CASE_INSENSITIVE);

    @Override
    public void handle(Request request) throws IOException {
        request.requireMethod("POST");
        request.requireWriter();
        // A sender that is refused while it still sends may see a broken connection, and not the status.
        byte[] body = request.body();
        requireVersion1(request);
        Optional<String> refusal;
        try {
            refusal = store(body, request);
        } catch (SheafException e) {
            throw new HttpError(HTTP_UNAVAILABLE, String.valueOf(e.getMessage()));
        }
        request.respond(refusal.isPresent() ? HTTP_BAD_REQUEST : HTTP_NO_CONTENT, refusal.orElse(""));
    }

    /** The status 415 is what tells a sender of another version or compression to fall back. */
    private static void requireVersion1(Request request) {
        String type = request.header("Content-Type");
        if (type != null && !VERSION_1.matcher(type).matches()) {
            throw new HttpError(
                    HTTP_UNSUPPORTED_TYPE,
                    "Only remote write 1.0 is supported: application/x-protobuf;proto=prometheus.WriteRequest");
        }
        String encoding = request.header("Content-Encoding");
        if (encoding != null && !encoding.equalsIgnoreCase("snappy")) {
            throw new HttpError(HTTP_UNSUPPORTED_TYPE, "The Content-Encoding must be snappy");
        }
    }

    private static Optional<String> store(byte[] body, Request request) {
        Session session = request.session();
        try (MemoryReservation memory = Clients.contextOf(session).budget().reservation("Remote write");
                var allocator = new RootAllocator();
                var content = new WriteRequest(allocator, memory)) {
            try {
                content.read(decompress(body, request, memory));
            } catch (IOException e) {
                throw new HttpError(HTTP_BAD_REQUEST, "The body is not a prometheus.WriteRequest: " + e.getMessage());
            }
            content.store(session);
            return content.refusal();
        }
    }

    /** A Snappy block begins with its decompressed length, so one that is too large is refused unread. */
    private static byte[] decompress(byte[] block, Request request, MemoryReservation memory) {
        try {
            long length =
                    Integer.toUnsignedLong(CodedInputStream.newInstance(block).readUInt32());
            request.requireSize(length);
            byte[] message = memory.bytes((int) length);
            new SnappyJavaDecompressor().decompress(block, 0, block.length, message, 0, message.length);
            return message;
        } catch (IOException | MalformedInputException | IllegalArgumentException _) {
            throw new HttpError(HTTP_BAD_REQUEST, "The body is not compressed in Snappy's block format");
        }
    }
}
