package dev.sheaf.server.prometheus;

import static java.net.HttpURLConnection.HTTP_OK;

import dev.sheaf.CancelToken;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.server.access.Clients;
import dev.sheaf.server.http.HttpError;
import dev.sheaf.server.http.Request;
import dev.sheaf.server.http.Route;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;

/** The reading half of Prometheus's HTTP API: finds a path's endpoint, and puts its data or its failure in the JSON envelope. */
public final class PrometheusApi implements Route {
    public static final String PATH = "/api/v1/";

    private static final String JSON = "application/json";
    private static final Pattern LABEL_VALUES = Pattern.compile("label/(.+)/values", Pattern.DOTALL);

    /** Clients choose features by the version, so it is that of the Prometheus whose language and API these are. */
    private static final Map<String, String> BUILD = new TreeMap<>(Map.of(
            "version", "3.0.0", "revision", "", "branch", "", "buildUser", "sheaf", "buildDate", "", "goVersion", ""));

    /** Writes one JSON value, the response's {@code data}. */
    private interface Endpoint {
        void answer(Call call) throws IOException;
    }

    @Override
    public void handle(Request request) throws IOException {
        try {
            request.requireMethod("GET", "POST");
            answer(request, endpoint(request.uri().getPath().substring(PATH.length())));
        } catch (ApiError e) {
            refuse(request, e);
        } catch (HttpError e) {
            refuse(request, ApiError.of(e));
        } catch (SheafException e) {
            refuse(request, ApiError.of(e));
        }
    }

    private static Endpoint endpoint(String path) {
        Matcher label = LABEL_VALUES.matcher(path);
        if (label.matches()) {
            return call -> Listings.labelValues(call, label.group(1));
        }
        return switch (path) {
            case "query" -> Queries::instant;
            case "query_range" -> Queries::range;
            case "query_exemplars" -> Exemplars::query;
            case "series" -> Listings::series;
            case "labels" -> Listings::labelNames;
            case "metadata" -> Metadata::list;
            case "status/buildinfo" -> call -> Json.writeObject(BUILD, call.json());
            // Grafana asks every data source for these, and Sheaf has no rule files.
            case "rules" -> none("groups");
            case "alerts" -> none("alerts");
            default -> throw new ApiError(ApiError.Type.NOT_FOUND, "Sheaf does not serve " + PATH + path);
        };
    }

    private static Endpoint none(String things) {
        return call -> call.json()
                .writeStartObject()
                .writeArrayPropertyStart(things)
                .writeEndArray()
                .writeEndObject();
    }

    private static void answer(Request request, Endpoint endpoint) throws IOException {
        Parameters parameters = Parameters.of(request);
        CancelToken token = CancelToken.after(parameters.timeout());
        request.cancelOnDeparture(token);
        try (MemoryReservation memory =
                Clients.contextOf(request.session()).budget().reservation("An HTTP response")) {
            var body = new ResponseBuffer(memory);
            try (JsonGenerator json = Json.to(body)) {
                var call = new Call(parameters, request.session(), token, json);
                json.writeStartObject().writeStringProperty("status", "success").writeName("data");
                endpoint.answer(call);
                if (call.isTruncated()) {
                    json.writeArrayPropertyStart("warnings")
                            .writeString("results truncated due to limit")
                            .writeEndArray();
                }
                json.writeEndObject();
            }
            request.respond(HTTP_OK, JSON, body.take());
        }
    }

    private static void refuse(Request request, ApiError error) throws IOException {
        var envelope = new TreeMap<>(
                Map.of("status", "error", "errorType", error.errorType(), "error", String.valueOf(error.getMessage())));
        request.respond(error.status(), JSON, Json.object(envelope.reversed()));
    }
}
