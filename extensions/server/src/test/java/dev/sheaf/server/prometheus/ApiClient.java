package dev.sheaf.server.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.StringJoiner;

/** Calls a server's Prometheus API. Parameters are names and values in turn. Thread-safe. */
public final class ApiClient implements AutoCloseable {
    private static final String SUCCESS = "{\"status\":\"success\",\"data\":";

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final URI server;
    private final String token;

    public record Reply(int status, String body) {
        /** Of a call that must have succeeded, with {@code '} for {@code "} to keep the tests readable. */
        public String data() {
            assertThat(body).startsWith(SUCCESS);
            assertThat(status).isEqualTo(200);
            return body.substring(SUCCESS.length(), body.length() - 1).replace('"', '\'');
        }
    }

    public ApiClient(URI server, String token) {
        this.server = server;
        this.token = token;
    }

    public Reply get(String endpoint, String... parameters) throws IOException, InterruptedException {
        return send(to(endpoint + "?" + form(parameters)));
    }

    public Reply post(String endpoint, String... parameters) throws IOException, InterruptedException {
        return send(to(endpoint)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form(parameters))));
    }

    /** What a call gives by both methods. */
    String data(String endpoint, String... parameters) throws IOException, InterruptedException {
        Reply reply = get(endpoint, parameters);
        assertThat(post(endpoint, parameters)).isEqualTo(reply);
        return reply.data();
    }

    public Reply write(WriteMessage message) throws IOException, InterruptedException {
        return write(message.compressed(), "application/x-protobuf", "snappy");
    }

    Reply write(byte[] body, String type, String encoding) throws IOException, InterruptedException {
        return send(to("write")
                .header("Content-Type", type)
                .header("Content-Encoding", encoding)
                .POST(BodyPublishers.ofByteArray(body)));
    }

    HttpRequest.Builder to(String endpoint) {
        return HttpRequest.newBuilder(server.resolve(PrometheusApi.PATH + endpoint))
                .timeout(Duration.ofMinutes(2))
                .header("Authorization", "Bearer " + token);
    }

    Reply send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body());
    }

    private static String form(String... parameters) {
        var form = new StringJoiner("&");
        for (int i = 0; i < parameters.length; i += 2) {
            form.add(URLEncoder.encode(parameters[i], UTF_8) + "=" + URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        return form.toString();
    }

    @Override
    public void close() {
        http.close();
    }
}
