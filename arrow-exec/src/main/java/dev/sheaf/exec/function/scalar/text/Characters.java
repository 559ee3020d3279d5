package dev.sheaf.exec.function.scalar.text;

import static dev.sheaf.exec.function.kernel.Kernels.longPerRow;
import static dev.sheaf.exec.function.kernel.Kernels.longs;
import static dev.sheaf.exec.function.kernel.Kernels.textAt;
import static dev.sheaf.exec.function.kernel.Kernels.textPerRow;
import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.function.scalar.Parameter.BYTES;
import static dev.sheaf.exec.type.DataType.BIGINT;
import static dev.sheaf.exec.type.DataType.INTEGER;
import static dev.sheaf.exec.type.DataType.VARCHAR;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.limit.TextLength;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.regex.Pattern;

/** The functions that convert characters, or encode bytes as characters. */
public final class Characters {
    private static final Pattern MARKS = Pattern.compile("\\p{M}");

    private Characters() {}

    public static List<Overload> functions() {
        return List.of(
                function("upper", "In upper case, character by character.")
                        .alias("ucase")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(LetterCase.UPPER.kernel()),
                function("lower", "In lower case, character by character.")
                        .alias("lcase")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(LetterCase.LOWER.kernel()),
                function("initcap", "Each run of letters and digits in lower case, after a capital.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow((in, row) -> capitalize(textAt(in[0], row)))),
                function("translate", "Replaces each character of the second text with that in its place in the third.")
                        .takes(VARCHAR, VARCHAR, VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow(
                                (in, row) -> translate(textAt(in[0], row), textAt(in[1], row), textAt(in[2], row)))),
                function("ascii", "The code point of the first character, or 0.")
                        .takes(VARCHAR)
                        .returns(INTEGER)
                        .neverFails()
                        .kernel(longPerRow((in, row) ->
                                textAt(in[0], row).codePoints().findFirst().orElse(0))),
                function("unicode", "The code point of the first character, or -1.")
                        .alias("ord")
                        .takes(VARCHAR)
                        .returns(INTEGER)
                        .neverFails()
                        .kernel(longPerRow((in, row) ->
                                textAt(in[0], row).codePoints().findFirst().orElse(-1))),
                function("strip_accents", "Without the marks that combine with letters.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow((in, row) -> stripAccents(textAt(in[0], row)))),
                function("chr", "The character of a code point.")
                        .takes(BIGINT)
                        .returns(VARCHAR)
                        .kernel(textPerRow((in, row) -> character(longs(in[0])[row]))),
                function("nfc_normalize", "In Unicode's normal form C, which joins letters with their accents.")
                        .takes(VARCHAR)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow((in, row) -> Normalizer.normalize(textAt(in[0], row), Normalizer.Form.NFC))),
                function("hex", "The bytes in upper-case hexadecimal.")
                        .takes(BYTES)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow((in, row) -> hex(Text.at(in[0], row)))),
                function("hex", "The 64 bits in upper-case hexadecimal, without leading zeros.")
                        .alias("to_hex")
                        .takes(BIGINT)
                        .returns(VARCHAR)
                        .neverFails()
                        .kernel(textPerRow((in, row) -> "%X".formatted(longs(in[0])[row]))),
                function("bit_length", "Eight times the number of bytes.")
                        .takes(BYTES)
                        .returns(BIGINT)
                        .neverFails()
                        .kernel(longPerRow((in, row) ->
                                (long) Byte.SIZE * Text.at(in[0], row).length())));
    }

    private static String capitalize(String text) {
        var capitalized = new StringBuilder(text.length());
        boolean isInWord = false;
        for (int character : text.codePoints().toArray()) {
            capitalized.appendCodePoint((isInWord ? LetterCase.LOWER : LetterCase.UPPER).convert(character));
            isInWord = Character.isLetterOrDigit(character);
        }
        return capitalized.toString();
    }

    private static String stripAccents(String text) {
        String bare =
                MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).replaceAll("");
        return Normalizer.normalize(bare, Normalizer.Form.NFC);
    }

    private static String translate(String text, String from, String to) {
        var replacements = new HashMap<Integer, String>();
        PrimitiveIterator.OfInt substitutes = to.codePoints().iterator();
        from.codePoints()
                .forEach(character -> replacements.putIfAbsent(
                        character, substitutes.hasNext() ? Character.toString(substitutes.nextInt()) : ""));
        var translated = new StringBuilder(text.length());
        text.codePoints().forEach(character -> {
            String replacement = replacements.get(character);
            if (replacement == null) {
                translated.appendCodePoint(character);
            } else {
                translated.append(replacement);
            }
        });
        return translated.toString();
    }

    private static String character(long codePoint) {
        if (codePoint < 0
                || codePoint > Character.MAX_CODE_POINT
                || Character.getType((int) codePoint) == Character.SURROGATE) {
            throw KernelErrors.data("Invalid code point for chr: " + codePoint);
        }
        return Character.toString((int) codePoint);
    }

    private static String hex(Text bytes) {
        TextLength.check(bytes.length());
        return HexFormat.of().withUpperCase().formatHex(bytes.data(), bytes.start(), bytes.end());
    }
}
