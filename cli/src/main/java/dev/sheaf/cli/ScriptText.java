package dev.sheaf.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.storage.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads scripts as UTF-8. Other bytes are an error, because replacing them would change string literals. */
final class ScriptText {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private ScriptText() {}

    static String read(Path file) {
        try {
            return decode(Files.readAllBytes(file), file.toString());
        } catch (IOException e) {
            throw FileErrors.of("Cannot read " + file, e);
        }
    }

    static String decode(byte[] bytes, String source) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new SheafException(ErrorKind.FILE, "Cannot read " + source + ": it is not UTF-8 text", e);
        }
    }
}
