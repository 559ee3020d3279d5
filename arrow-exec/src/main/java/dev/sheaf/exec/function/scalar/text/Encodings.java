package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.scalar.Definition.function;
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
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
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
                        .kernel(parsing("hexadecimal", HexFormat.of()::parseHex)));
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
            throw KernelErrors.data("Cannot decode a BLOB that is not valid UTF-8");
        }
    }

    private static Kernel parsing(String notation, Function<String, byte[]> parser) {
        return Kernels.perRow((in, row, result) -> {
            try {
                ((BytesVector) result).set(row, parser.apply(textAt(in[0], row)));
            } catch (IllegalArgumentException _) {
                throw KernelErrors.data("Invalid " + notation + " text: '" + textAt(in[0], row) + "'");
            }
        });
    }
}
