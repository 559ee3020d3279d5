package dev.sheaf.storage;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code http://} and {@code https://}. It sends no credentials, and follows redirects within {@code allowed}. */
record WebStore(AllowedPaths allowed) implements ObjectStore {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Pattern UNESCAPED = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");

    /** It asks for a byte and not for the head, since a URL may be signed for GET alone, and so learns of ranges too. */
    @Override
    public Optional<Entry> find(Url url) throws IOException {
        HttpURLConnection response = get(url, Map.of("Range", RangeResponse.header(0, 1)));
        try {
            int status = response.getResponseCode();
            if (status == HttpURLConnection.HTTP_NOT_FOUND || status == HttpURLConnection.HTTP_GONE) {
                return Optional.empty();
            }
            if (status == RangeResponse.NOT_SATISFIABLE) {
                return Optional.of(new Entry(url.key(), 0, Instant.EPOCH, "empty", true));
            }
            requireSuccess(response);
            boolean hasRanges = status == HttpURLConnection.HTTP_PARTIAL;
            long size = hasRanges
                    ? RangeResponse.size(response.getHeaderField("Content-Range"))
                    : response.getContentLengthLong();
            // A file that was written in this very second may be written again under the same time.
            boolean isSettled = response.getDate() > response.getLastModified();
            String version = version(response);
            return Optional.of(new Entry(
                    url.key(),
                    size,
                    Instant.ofEpochMilli(response.getLastModified()),
                    isTag(version) || isSettled ? version : "",
                    hasRanges));
        } finally {
            response.disconnect();
        }
    }

    @Override
    public Page list(Url prefix, boolean deep, @Nullable String page) {
        return new Page(List.of(), List.of(), null);
    }

    @Override
    public InputStream read(Url url, Entry version, long from, long to) throws IOException {
        var headers = new HashMap<String, String>();
        if (version.hasRanges()) {
            headers.put("Range", RangeResponse.header(from, to));
        }
        if (isTag(version.version())) {
            headers.put("If-Match", version.version());
        }
        HttpURLConnection response = get(url, headers);
        try {
            int status = response.getResponseCode();
            if (status == HttpURLConnection.HTTP_PRECON_FAILED || status == RangeResponse.NOT_SATISFIABLE) {
                throw Refusal.changed();
            }
            requireSuccess(response);
            String range = status == HttpURLConnection.HTTP_PARTIAL
                    ? String.valueOf(response.getHeaderField("Content-Range"))
                    : null;
            return new RangeResponse(response.getInputStream(), response.getContentLengthLong(), response::disconnect)
                    .seek(version, from, version(response), range);
        } catch (IOException | RuntimeException e) {
            response.disconnect();
            throw e;
        }
    }

    /** A strong ETag, or else the time of the last change, or else nothing. */
    private static String version(HttpURLConnection response) {
        String tag = response.getHeaderField("ETag");
        if (tag != null && isTag(tag)) {
            return tag;
        }
        return response.getLastModified() == 0 ? "" : response.getLastModified() + " " + tag;
    }

    private static boolean isTag(String version) {
        return version.startsWith("\"");
    }

    private static void requireSuccess(HttpURLConnection response) throws IOException {
        int status = response.getResponseCode();
        if (status != HttpURLConnection.HTTP_OK && status != HttpURLConnection.HTTP_PARTIAL) {
            String text = response.getResponseMessage();
            String reason = "the server answered " + status + (text == null ? "" : " " + text);
            throw RangeResponse.isTemporary(status) ? new IOException(reason) : new Refusal(reason);
        }
    }

    private HttpURLConnection get(Url first, Map<String, String> headers) throws IOException {
        Url url = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            URI address = uri(url.scheme() + "://" + url.authority() + "/" + escaped(url.key() + url.query()));
            var connection = (HttpURLConnection) address.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setUseCaches(false);
            connection.setRequestProperty("Accept", "*/*");
            connection.setRequestProperty("Accept-Encoding", "identity");
            headers.forEach(connection::setRequestProperty);
            String location =
                    REDIRECTS.contains(connection.getResponseCode()) ? connection.getHeaderField("Location") : null;
            if (location == null) {
                return connection;
            }
            connection.disconnect();
            url = redirected(url, address.resolve(uri(location.replace(" ", "%20"))));
        }
        throw new Refusal("it is redirected more than " + MAX_REDIRECTS + " times");
    }

    private Url redirected(Url from, URI address) throws Refusal {
        Url to = Url.parse(address.toString());
        if (!to.scheme().equals("https") && !to.scheme().equals(from.scheme())) {
            throw new Refusal("it is redirected from " + from.scheme() + " to " + to.scheme());
        }
        if (!allowed.contains(to)) {
            throw new Refusal("it is redirected outside allowed_paths");
        }
        return to;
    }

    /** People paste URLs with spaces and accents, as a browser shows them. */
    private static String escaped(String text) {
        return UNESCAPED
                .matcher(text)
                .replaceAll(found ->
                        URLEncoder.encode(found.group(), StandardCharsets.UTF_8).replace("+", "%20"));
    }

    private static URI uri(String text) throws Refusal {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw new Refusal("it is, or is redirected to, an invalid URL: " + e.getReason());
        }
    }
}
