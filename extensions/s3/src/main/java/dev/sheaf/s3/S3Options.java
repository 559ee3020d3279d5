package dev.sheaf.s3;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a secret of the type s3 says. */
final class S3Options {
    static final String CHAIN = "credential_chain";

    private record Form(Pattern pattern, String description) {
        Form(String regex, String description) {
            this(Pattern.compile(regex, Pattern.CASE_INSENSITIVE), description);
        }
    }

    /** These end up in headers and host names. */
    private static final Form KEY = new Form("[!-~]+", "letters, digits and punctuation, without spaces");

    private static final Map<String, Form> FORMS = new TreeMap<>(Map.of(
            "provider", new Form("config|" + CHAIN, "config or " + CHAIN),
            "key_id", KEY,
            "secret", new Form("\\P{Cntrl}+", "one line of text"),
            "session_token", KEY,
            "profile", KEY,
            "region", new Form("[a-z0-9][a-z0-9-]*", "a name such as eu-west-1"),
            "endpoint",
                    new Form(
                            "(https?://)?([\\w.-]+|\\[[0-9a-f:.]+])(:\\d{1,5})?(/[\\w./~-]*)?",
                            "a host and perhaps a port, such as localhost:9000"),
            "url_style", new Form("path|vhost", "path or vhost"),
            "use_ssl", new Form("true|false|1|0", "true or false")));

    private final Map<String, String> values;

    S3Options(Map<String, String> values) {
        this.values = values;
    }

    static void check(Map<String, String> values) {
        values.forEach((name, value) -> {
            Form form = FORMS.get(name);
            if (form == null) {
                // The name may be a key that has lost its place.
                throw invalid(
                        "has an unknown option. The options are type, scope, " + String.join(", ", FORMS.keySet()));
            }
            if (!form.pattern().matcher(value).matches()) {
                throw invalid("must have as its " + name + " " + form.description());
            }
        });
        var options = new S3Options(values);
        boolean hasKey = values.containsKey("key_id");
        if (hasKey != values.containsKey("secret") || (!hasKey && values.containsKey("session_token"))) {
            throw invalid("needs both key_id and secret, or neither and no session_token");
        }
        if (options.usesChain() ? hasKey : values.containsKey("profile")) {
            throw invalid("takes keys with the provider config, and a profile with the provider " + CHAIN);
        }
        if (values.containsKey("use_ssl")
                && options.endpoint()
                        .filter(uri -> uri.getScheme().equalsIgnoreCase("https") != options.usesSsl())
                        .isPresent()) {
            throw invalid("has an endpoint whose scheme contradicts use_ssl");
        }
    }

    private static SheafException invalid(String problem) {
        return new SheafException(ErrorKind.INVALID, "A secret of the type s3 " + problem);
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    boolean usesChain() {
        return CHAIN.equalsIgnoreCase(values.get("provider"));
    }

    boolean usesPaths() {
        return "path".equalsIgnoreCase(values.get("url_style"));
    }

    private boolean usesSsl() {
        return !values.getOrDefault("use_ssl", "").matches("(?i)false|0");
    }

    Optional<URI> endpoint() {
        return get("endpoint")
                .map(host -> URI.create(host.contains("://") ? host : (usesSsl() ? "https://" : "http://") + host));
    }
}
