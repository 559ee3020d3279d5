package dev.sheaf.storage;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A location that has a scheme. On the web its key is as a browser takes it, with escapes. In any other store the key
 * is the object's name, letter for letter.
 *
 * @param authority the bucket; or the host in lower case, with its port unless that is the default
 * @param key what follows the authority's slash
 * @param query empty, or starting with {@code ?}. It may be a signature, so {@link #toString} leaves it out
 */
public record Url(String scheme, String authority, String key, String query) {
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+)://");
    private static final Pattern WEB = Pattern.compile("(?s)([^/?#]*)/?([^?#]*)([^#]*).*");
    private static final Pattern OBJECT = Pattern.compile("(?s)([^/]*)/?(.*)()");
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:.]+])(:\\d{1,5})?");

    /** A dot, and whatever ends a name, as some server would decode them, once or repeatedly. */
    private static final String DOT = "(?:\\.|%(?:25)*+2e)";

    private static final String END = "(?:[/\\\\;]|%(?:25)*+(?:2f|5c|3b|00))";
    private static final Pattern PARENT = Pattern.compile("(?i)(?:^|" + END + ")" + DOT + "{2}(?:$|" + END + ")");

    public static boolean isUrl(String location) {
        return SCHEME.matcher(location).lookingAt();
    }

    /** Whether it is on a web server, which can list nothing. */
    public static boolean isOnWeb(String location) {
        Matcher start = SCHEME.matcher(location);
        return start.lookingAt() && isWeb(start.group(1));
    }

    /** The location as messages and plans may show it, without user info and query. It need not be valid, or a URL. */
    public static String shown(String location) {
        Matcher start = SCHEME.matcher(location);
        if (!start.lookingAt()) {
            return location;
        }
        String rest = location.substring(start.end()).replaceFirst("^[^/]*:[^/]*@", "");
        return start.group() + (isWeb(start.group(1)) ? rest.replaceFirst("(?s)[?#].*", "") : rest);
    }

    static Url parse(String location) throws Refusal {
        Matcher start = SCHEME.matcher(location);
        if (!start.lookingAt()) {
            throw new Refusal("it is not a URL");
        }
        // Hadoop has its own names for S3, and they stand in the metadata of the tables that Spark wrote.
        String scheme = start.group(1).toLowerCase(Locale.ROOT).replaceFirst("^s3[an]$", "s3");
        Matcher parts = (isWeb(scheme) ? WEB : OBJECT).matcher(location.substring(start.end()));
        if (!parts.matches()) {
            throw new Refusal("it is not a URL");
        }
        String authority = parts.group(1);
        if ((isWeb(scheme) || scheme.equals("s3")) && !HOST.matcher(authority).matches()) {
            throw new Refusal(
                    authority.contains("@")
                            ? "a user name or password in a URL is not supported"
                            : "it does not name a valid " + (isWeb(scheme) ? "host" : "bucket"));
        }
        if (isWeb(scheme)) {
            authority = authority.toLowerCase(Locale.ROOT).replaceFirst(scheme.equals("http") ? ":80$" : ":443$", "");
        } else if (("/" + parts.group(2) + "/").matches("(?s).*/\\.\\.?/.*")) {
            // S3 takes them for names, and other servers for steps.
            throw new Refusal("an object's name cannot have the parts . and ..");
        }
        return new Url(scheme, authority, parts.group(2), parts.group(3));
    }

    private static boolean isWeb(String scheme) {
        return scheme.equalsIgnoreCase("http") || scheme.equalsIgnoreCase("https");
    }

    boolean isWeb() {
        return isWeb(scheme);
    }

    public Url withKey(String other) {
        return new Url(scheme, authority, other, "");
    }

    /** The prefix of all that is below it. */
    Url asFolder() {
        return key.isEmpty() || key.endsWith("/") ? this : withKey(key + "/");
    }

    /** Whether {@code other} is this, or lies below it by whole names, however its server resolves it. */
    boolean contains(Url other) {
        return scheme.equals(other.scheme)
                && authority.equals(other.authority)
                && (other.key + "/").startsWith(asFolder().key)
                && !PARENT.matcher(other.key).find();
    }

    @Override
    public String toString() {
        return scheme + "://" + authority + "/" + key;
    }
}
