package dev.sheaf.exec.function.scalar.text;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.text.ByteSearch;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled LIKE pattern: its segments between the {@code %} signs. The first must begin the text, the last must end
 * it, and the others must lie between in order. A segment spans a fixed number of characters, so its earliest match is
 * always as good as any other, and matching never backtracks.
 *
 * <p>{@code ab%c_d%} has the head {@code ab}, the middle segment {@code c_d} and an empty tail.
 */
public final class LikePattern {
    static final String DEFAULT_ESCAPE = "\\";

    private static final int NOT_A_RUN = -1;

    private final LikeSegment head;
    private final LikeSegment[] middle;

    /** Null if the pattern has no {@code %}. */
    private final @Nullable LikeSegment tail;

    /** The longest run of bytes that a middle segment begins with. Every match holds it. */
    private final byte[] clue;

    /** The longest part of the clue that a text holds in some case if the text's lower case holds the clue. */
    private final byte[] caselessClue;

    private LikePattern(List<LikeSegment> segments) {
        head = segments.getFirst();
        tail = segments.size() > 1 ? segments.getLast() : null;
        middle = segments.stream()
                .limit(segments.size() - 1L)
                .skip(1)
                .filter(segment -> !segment.isEmpty())
                .toArray(LikeSegment[]::new);
        Stream.of(middle).forEach(LikeSegment::requireSearchable);
        clue = Stream.of(middle)
                .map(LikeSegment::literalPrefix)
                .max(Comparator.comparingInt(bytes -> bytes.length))
                .orElseGet(() -> new byte[0]);
        caselessClue = longestPlainRun(clue);
    }

    /** The letters i and k are no part of one, since they are also the lower case of a dotted I and the Kelvin sign. */
    private static byte[] longestPlainRun(byte[] bytes) {
        int bestStart = 0;
        int bestLength = 0;
        int length = 0;
        for (int i = 0; i < bytes.length && bestLength < ByteSearch.MAX_NEEDLE_BYTES; i++) {
            length = bytes[i] < 0 || bytes[i] == 'i' || bytes[i] == 'k' ? 0 : length + 1;
            if (length > bestLength) {
                bestStart = i + 1 - length;
                bestLength = length;
            }
        }
        return Arrays.copyOfRange(bytes, bestStart, bestStart + bestLength);
    }

    /** The pattern of a call of {@code like}, or null unless it is a valid constant. */
    public static @Nullable LikePattern of(CallSite call) {
        Scalar pattern = call.constant(1);
        Scalar escape = call.arguments().size() > 2 ? call.constant(2) : Scalar.ofText(DEFAULT_ESCAPE);
        if (pattern == null || escape == null || pattern.isNull() || escape.isNull()) {
            return null;
        }
        try {
            return compile(pattern.asText(), escape.asText(), false);
        } catch (SheafException _) {
            return null;
        }
    }

    /** An empty escape means none. With {@code lowerCase}, the pattern is for text that is in lower case too. */
    static LikePattern compile(String pattern, String escape, boolean lowerCase) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw KernelErrors.data("The escape of a LIKE pattern must be one character or none, not '" + escape + "'");
        }
        int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
        List<LikeSegment> segments = new ArrayList<>();
        var bytes = new ByteArrayOutputStream();
        for (PrimitiveIterator.OfInt characters = pattern.codePoints().iterator(); characters.hasNext(); ) {
            int character = characters.nextInt();
            if (character == escapeCharacter) {
                if (!characters.hasNext()) {
                    throw KernelErrors.data(
                            "The LIKE pattern '" + pattern + "' must not end with its escape character");
                }
                bytes.writeBytes(encode(characters.nextInt(), lowerCase));
            } else if (character == '%') {
                segments.add(new LikeSegment(bytes.toByteArray()));
                bytes.reset();
            } else if (character == '_') {
                bytes.write(LikeSegment.ANY);
            } else {
                bytes.writeBytes(encode(character, lowerCase));
            }
        }
        segments.add(new LikeSegment(bytes.toByteArray()));
        return new LikePattern(segments);
    }

    /** The pattern {@code %needle%}. */
    static LikePattern containing(byte[] needle) {
        var empty = new LikeSegment(new byte[0]);
        return new LikePattern(List.of(empty, new LikeSegment(needle), empty));
    }

    private static byte[] encode(int character, boolean lowerCase) {
        return Character.toString(lowerCase ? Character.toLowerCase(character) : character)
                .getBytes(StandardCharsets.UTF_8);
    }

    /** The bytes that every matching text begins with. */
    public byte[] prefix() {
        return head.literalPrefix();
    }

    /** Whether everything that begins with the {@link #prefix} matches. */
    public boolean isPrefixOnly() {
        return tail != null && tail.isEmpty() && middle.length == 0 && head.isLiteral();
    }

    /**
     * Writes 1 or 0 for each row. Where the rows lie one after another, as in a Parquet page, one search for the
     * {@link #clue} runs across them all, and spares most rows a loop of their own with its mispredicted end.
     */
    void matchAll(BytesVector texts, Selection selection, long[] results) {
        byte[] data = texts.data();
        int[] starts = texts.starts();
        int[] lengths = texts.lengths();
        int[] rows = selection.rows();
        int runEnd = clue.length > 1 && head.isEmpty() ? endOfRun(starts, lengths, selection) : NOT_A_RUN;
        int nextClue = -1;
        for (int i = 0; i < selection.count(); i++) {
            int start = starts[rows[i]];
            int end = start + lengths[rows[i]];
            if (runEnd != NOT_A_RUN && nextClue < start) {
                int found = ByteSearch.find(data, start, runEnd, clue, 0, clue.length);
                nextClue = found < 0 ? runEnd : found;
            }
            results[rows[i]] = nextClue < end && matches(data, start, end) ? 1 : 0;
        }
    }

    /** Where the rows' bytes end, if they come in order and fill at least half of the range that they span. */
    private static int endOfRun(int[] starts, int[] lengths, Selection selection) {
        int[] rows = selection.rows();
        int end = 0;
        long bytes = 0;
        for (int i = 0; i < selection.count(); i++) {
            if (starts[rows[i]] < end) {
                return NOT_A_RUN;
            }
            end = starts[rows[i]] + lengths[rows[i]];
            bytes += lengths[rows[i]];
        }
        return 2 * bytes >= end - starts[rows[0]] ? end : NOT_A_RUN;
    }

    /** False only if the text's lower case does not match. It spares most texts the conversion. */
    boolean mayMatchInLowerCase(Text text) {
        return ByteSearch.mayHoldInAnyCase(text.data(), text.start(), text.end(), caselessClue);
    }

    boolean matches(byte[] data, int start, int end) {
        int from = head.matchFrom(data, start, end);
        if (from == LikeSegment.NO_MATCH || tail == null) {
            return from == end;
        }
        int to = tail.matchUpTo(data, from, end);
        if (to == LikeSegment.NO_MATCH) {
            return false;
        }
        for (LikeSegment segment : middle) {
            from = segment.find(data, from, to);
            if (from == LikeSegment.NO_MATCH) {
                return false;
            }
        }
        return true;
    }
}
