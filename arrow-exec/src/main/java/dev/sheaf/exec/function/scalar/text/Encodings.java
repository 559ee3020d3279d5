package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BLOB;
import static dev.sheaf.exec.type.DataType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.limit.TextLength;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The functions between bytes and the text that spells them. */
public final class Encodings {
    private Encodings() {}

    public static List<Overload> functions() {
        return List.of(
                function("encode", "The text's bytes in UTF-8.")
                        .takes(VARCHAR)
                        .returns(BLOB)
                        .neverFails()
                        .kernel(Kernels::copy),
                function("decode", "The text that the bytes spell in UTF-8.")
                        .takes(BLOB)
                        .returns(VARCHAR)
                        .kernel(Kernels.textPerRow((in, row) -> decode(Text.at(in[0], row)))),
                function("base64", "The bytes in Base64.")
                        .alias("to_base64")
                        .takes(Parameter.BYTES)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(Kernels.textPerRow((in, row) -> base64(Text.at(in[0], row)))),
                function("from_base64", "The bytes that the text spells in Base64.")
                        .takes(VARCHAR)
                        .returns(BLOB)
                        .kernel(parsing("Base64", Base64.getDecoder()::decode)),
                function("unhex", "The bytes that the text spells in pairs of hexadecimal digits.")
                        .alias("from_hex")
                        .takes(VARCHAR)
                        .returns(BLOB)
                        .kernel(parsing("hexadecimal", HexFormat.of()::parseHex)),
                function("encode", "The bytes in `'base64'` or in lower-case `'hex'`.")
                        .takes(Parameter.BYTES)
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .kernel(Kernels.textPerRow((in, row) ->
                                isHex(textAt(in[1], row)) ? hex(Text.at(in[0], row)) : base64(Text.at(in[0], row)))),
                function("decode", "The bytes that the text spells in `'base64'` or `'hex'`.")
                        .takes(VARCHAR, VARCHAR)
                        .returns(BLOB)
                        .kernel(Kernels.perRow((in, row, result) -> {
                            boolean isHex = isHex(textAt(in[1], row));
                            parse(
                                    isHex ? "hexadecimal" : "Base64",
                                    isHex ? HexFormat.of()::parseHex : Base64.getDecoder()::decode,
                                    in[0],
                                    row,
                                    result);
                        })),
                function("bin", "The 64 bits in binary, without leading zeros.")
                        .alias("to_binary")
                        .takes(new Parameter("integer", number -> number.type().isInteger() ? BIGINT : null))
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(Kernels.textPerRow((in, row) -> Long.toBinaryString(longs(in[0])[row]))),
                function("bin", "The bytes in binary.")
                        .alias("to_binary")
                        .takes(Parameter.BYTES)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(Kernels.textPerRow((in, row) -> binary(Text.at(in[0], row)))),
                function("unbin", "The bytes that the text spells in binary.")
                        .alias("from_binary")
                        .takes(VARCHAR)
                        .returns(BLOB)
                        .kernel(parsing("binary", Encodings::fromBinary)),
                function(
                                "to_base",
                                "A number that is not negative in a base from 2 to 36, with at least so many digits.")
                        .takes(BIGINT, BIGINT)
                        .optionally(BIGINT)
                        .returns(VARCHAR)
                        .kernel(Kernels.textPerRow((in, row) ->
                                toBase(longs(in[0])[row], longs(in[1])[row], in.length > 2 ? longs(in[2])[row] : 0))),
                function("url_encode", "Every byte but a letter, a digit and `-._~` as `%` and two hexadecimal digits.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(Kernels.textPerRow((in, row) -> URLEncoder.encode(textAt(in[0], row), UTF_8)
                                .replace("+", "%20")
                                .replace("*", "%2A")
                                .replace("%7E", "~"))),
                function("url_decode", "The reverse. A plus, and a `%` without two digits, stay as they are.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .kernel(Kernels.textPerRow((in, row) -> urlDecode(Text.at(in[0], row)))));
    }

    private static boolean isHex(String notation) {
        if (!notation.equalsIgnoreCase("hex") && !notation.equalsIgnoreCase("base64")) {
            throw KernelErrors.data("Unknown encoding '" + notation + "': use base64 or hex");
        }
        return notation.equalsIgnoreCase("hex");
    }

    private static String hex(Text bytes) {
        TextLength.check(2L * bytes.length());
        return HexFormat.of().formatHex(bytes.data(), bytes.start(), bytes.end());
    }

    private static String binary(Text bytes) {
        TextLength.check((long) Byte.SIZE * bytes.length());
        var digits = new StringBuilder();
        for (int at = bytes.start(); at < bytes.end(); at++) {
            digits.append(Integer.toBinaryString(0x100 | (bytes.data()[at] & 0xFF)), 1, 1 + Byte.SIZE);
        }
        return digits.toString();
    }

    /** The first byte may have fewer than eight digits. */
    private static byte[] fromBinary(String digits) {
        var bytes = new byte[Math.ceilDiv(digits.length(), Byte.SIZE)];
        for (int i = 0; i < bytes.length; i++) {
            int end = digits.length() - (bytes.length - 1 - i) * Byte.SIZE;
            // The leading zero makes a sign a fault.
            bytes[i] = (byte) Integer.parseInt("0" + digits.substring(Math.max(0, end - Byte.SIZE), end), 2);
        }
        return bytes;
    }

    private static String toBase(long number, long base, long leastDigits) {
        if (number < 0
                || base < Character.MIN_RADIX
                || base > Character.MAX_RADIX
                || leastDigits < 0
                || leastDigits > Long.SIZE) {
            throw KernelErrors.data(
                    "to_base needs a number that is not negative, a base from 2 to 36, and from 0 to 64 digits");
        }
        String digits = Long.toString(number, (int) base).toUpperCase(Locale.ROOT);
        return "0".repeat(Math.max(0, (int) leastDigits - digits.length())) + digits;
    }

    private static String urlDecode(Text text) {
        byte[] data = text.data();
        var bytes = new byte[text.length()];
        int length = 0;
        for (int at = text.start(); at < text.end(); ) {
            boolean isEscape = data[at] == '%'
                    && at + 2 < text.end()
                    && HexFormat.isHexDigit(data[at + 1])
                    && HexFormat.isHexDigit(data[at + 2]);
            bytes[length++] = isEscape
                    ? (byte) (16 * HexFormat.fromHexDigit(data[at + 1]) + HexFormat.fromHexDigit(data[at + 2]))
                    : data[at];
            at += isEscape ? 3 : 1;
        }
        return decode(new Text(bytes, 0, length));
    }

    private static String base64(Text bytes) {
        TextLength.check(bytes.length());
        return Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes.data(), bytes.start(), bytes.end()));
    }

    private static String decode(Text bytes) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.data(), bytes.start(), bytes.length()))
                    .toString();
        } catch (CharacterCodingException _) {
            throw KernelErrors.data("Cannot decode bytes that are not valid UTF-8");
        }
    }

    private static Kernel parsing(String notation, Function<String, byte[]> parser) {
        return Kernels.perRow((in, row, result) -> parse(notation, parser, in[0], row, result));
    }

    private static void parse(
            String notation, Function<String, byte[]> parser, FlatVector texts, int row, FlatVector result) {
        try {
            ((BytesVector) result).set(row, parser.apply(textAt(texts, row)));
        } catch (IllegalArgumentException _) {
            throw KernelErrors.data("Invalid " + notation + " text: '" + textAt(texts, row) + "'");
        }
    }
}
