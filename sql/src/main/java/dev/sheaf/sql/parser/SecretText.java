package dev.sheaf.sql.parser;

import java.util.regex.Pattern;

/** Recognizes text that must not be quoted or kept. It goes by looks, since a mistyped statement has its keys too. */
public final class SecretText {
    private static final Pattern SIGNS = Pattern.compile(
            "\\bcreate\\s++(\\w++\\s++){0,3}?(?<!table\\s|view\\s)secret\\b"
                    + "|[(,]\\s*+(secret|key_id|session_token)\\s*+['\"$]"
                    + "|\\battach\\b[^;]{0,40}?(jdbc:|://)"
                    + "|[(,]\\s*+(token|client_secret|password)\\b\\s*+['\"$]"
                    + "|\\(\\s*+type\\s++'?s3\\b",
            Pattern.CASE_INSENSITIVE);

    private SecretText() {}

    public static boolean mayHoldSecret(String text) {
        return SIGNS.matcher(text).find();
    }
}
