package dev.sheaf.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server's two tokens. No message quotes one. Immutable. */
public final class Tokens {
    public static final String REFUSAL = "A valid token is needed, as a bearer token or as the password";

    private static final String BEARER = "Bearer ";
    private static final String BASIC = "Basic ";

    private final byte[] writer;
    private final byte @Nullable [] reader;

    public Tokens(String writer, @Nullable String reader) {
        if (writer.equals(reader)) {
            throw new SheafException(ErrorKind.INVALID, "The token that can only read must differ from the other");
        }
        this.writer = bytesOf(writer);
        this.reader = reader == null ? null : bytesOf(reader);
    }

    private static byte[] bytesOf(String token) {
        if (!token.matches("\\p{Graph}+")) {
            throw new SheafException(
                    ErrorKind.INVALID, "A token must be printable ASCII without spaces, and must not be empty");
        }
        return token.getBytes(UTF_8);
    }

    /** The role that an {@code Authorization} header proves. The time taken depends only on the header's length. */
    public Optional<Role> roleOf(@Nullable String authorization) {
        byte[] offered = offeredIn(authorization).getBytes(UTF_8);
        boolean writes = MessageDigest.isEqual(offered, writer);
        boolean reads = MessageDigest.isEqual(offered, reader);
        return writes || reads ? Optional.of(writes ? Role.WRITER : Role.READER) : Optional.empty();
    }

    /** A header's bearer token, or its password under any user's name. It is empty if the header has neither. */
    public static String offeredIn(@Nullable String authorization) {
        if (authorization == null) {
            return "";
        }
        if (authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return authorization.substring(BEARER.length()).strip();
        }
        if (!authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return "";
        }
        try {
            String encoded = authorization.substring(BASIC.length()).strip();
            String[] userAndPassword = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
            return userAndPassword.length == 2 ? userAndPassword[1] : "";
        } catch (IllegalArgumentException _) {
            return "";
        }
    }
}
