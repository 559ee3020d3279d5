package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.perRow;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.BLOB;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.datasketches.hash.XxHash;

/** The functions that give a value a short fingerprint. */
public final class Digests {
    private static final Map<String, String> ALGORITHMS = Map.of(
            "md5", "MD5", "sha1", "SHA-1", "sha224", "SHA-224", "sha256", "SHA-256", "sha384", "SHA-384", "sha512",
            "SHA-512");

    private Digests() {}

    public static List<Overload> functions() {
        return Stream.concat(
                        ALGORITHMS.keySet().stream().sorted().map(Digests::inHexadecimal),
                        Stream.of(
                                function("digest", "The bytes of the digest of that name, such as `'sha256'`.")
                                        .takes(Parameter.BYTES)
                                        .takes(VARCHAR)
                                        .returns(BLOB)
                                        .kernelFor(call -> {
                                            ParsedArgument<MessageDigest> digests =
                                                    ParsedArgument.of(call, 1, Digests::named);
                                            return perRow((in, row, result) -> ((BytesVector) result)
                                                    .set(row, digest(digests.at(in, row), in[0], row)));
                                        }),
                                function(
                                                "hash",
                                                "A number from 0 that equal values of one type share, NULLs too. It is not DuckDB's, and may change between releases.")
                                        .takes(new Parameter("any", Argument::type))
                                        .repeated()
                                        .returns(BIGINT)
                                        .seesNulls()
                                        .neverFails()
                                        .kernelWith(Digests::hash)))
                .toList();
    }

    private static Overload inHexadecimal(String name) {
        return function(name, "The " + ALGORITHMS.get(name) + " digest in hexadecimal.")
                .takes(Parameter.BYTES)
                .returns(VARCHAR)
                .neverFails()
                .kernelFor(_ -> {
                    MessageDigest digest = named(name);
                    return textPerRow((in, row) -> HexFormat.of().formatHex(digest(digest, in[0], row)));
                });
    }

    private static MessageDigest named(String name) {
        String algorithm = ALGORITHMS.get(name.toLowerCase(Locale.ROOT));
        if (algorithm == null) {
            throw KernelErrors.data("Unknown digest '" + name + "': use "
                    + ALGORITHMS.keySet().stream().sorted().collect(Collectors.joining(", ")));
        }
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException missing) {
            throw new SheafException(ErrorKind.UNSUPPORTED, "This JVM does not offer " + algorithm, missing);
        }
    }

    private static byte[] digest(MessageDigest digest, FlatVector values, int row) {
        Text text = Text.at(values, row);
        digest.update(text.data(), text.start(), text.length());
        return digest.digest();
    }

    private static Kernel hash(CallSite call, MemoryReservation memory) {
        NestedWriter key = NestedWriter.ofKeys(memory);
        return longPerRow((in, row) -> {
            key.clear();
            for (int i = 0; i < in.length; i++) {
                key.addAt(in[i], row, call.type(i));
            }
            return XxHash.hashByteArr(key.data(), 0, key.length(), 0) >>> 1;
        });
    }
}
