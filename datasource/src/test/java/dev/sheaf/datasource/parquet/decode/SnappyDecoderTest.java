package dev.sheaf.datasource.parquet.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.airlift.compress.v3.Compressor;
import io.airlift.compress.v3.snappy.SnappyCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaCompressor;
import io.airlift.compress.v3.snappy.SnappyJavaDecompressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnappyDecoderTest {
    private static final int GUARD = 40;

    private final Random random = new Random(1);

    @Test
    void undoesWhatTheLibrariesCompress() {
        for (Compressor compressor : List.of(SnappyCompressor.create(), new SnappyJavaCompressor())) {
            for (int round = 0; round < 400; round++) {
                byte[] original = sample(round < 150 ? round : random.nextInt(200_000));
                assertThat(decompress(compress(compressor, original), original.length))
                        .isEqualTo(original);
            }
        }
    }

    /** No compressor writes a four-byte distance or a padded length, but the format allows them. */
    @Test
    void readsTheLongFormsOfElements() {
        String literal = "fc" + "02000000" + "616263";
        String farCopy = "13" + "03000000";
        byte[] block = HexFormat.of().parseHex("08" + literal + farCopy);
        assertThat(decompress(block, 8)).asString(StandardCharsets.US_ASCII).isEqualTo("abcabcab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", // no length
                "05", // no elements
                "05106162", // a literal past the input
                "0514616263646566", // a literal past the output
                "05fcffffffff", // a literal of 2^32 bytes
                "05006101", // a copy without its distance
                "0500610100", // a distance of zero
                "0500610102", // a distance that reaches before the output
                "0500610501", // a copy past the output
                "0600610101" // another length than the header's
            })
    void refusesMalformedBlocks(String hex) {
        assertThatExceptionOfType(PageException.class)
                .isThrownBy(() -> decompress(HexFormat.of().parseHex(hex), 5));
    }

    @Test
    void aMutatedBlockIsRefusedOrReadAsTheLibraryReadsIt() {
        int accepted = 0;
        for (int round = 0; round < 5000; round++) {
            int length = 100 + random.nextInt(1000);
            byte[] block = compress(new SnappyJavaCompressor(), sample(length));
            block[random.nextInt(block.length)] = (byte) random.nextInt();
            byte[] actual;
            try {
                actual = decompress(block, length);
            } catch (PageException refused) {
                continue;
            }
            byte[] expected = new byte[length];
            new SnappyJavaDecompressor().decompress(block, 0, block.length, expected, 0, length);
            assertThat(actual).isEqualTo(expected);
            accepted++;
        }
        assertThat(accepted).isBetween(500, 4500);
    }

    private byte[] sample(int length) {
        return random.nextBoolean() ? repetitive(length) : numbers(length);
    }

    /** Random or ascending 8-byte numbers of some width, in runs of some length. */
    private byte[] numbers(int length) {
        var buffer = ByteBuffer.allocate(length + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        long bound = 1L << (1 + random.nextInt(random.nextBoolean() ? 4 : 40));
        int longestRun = 1 << (2 * random.nextInt(3));
        boolean ascending = random.nextBoolean();
        long value = 0;
        while (buffer.position() < length) {
            if (random.nextInt(longestRun) == 0) {
                value = random.nextLong(bound) + (ascending ? value : 0);
            }
            buffer.putLong(value);
        }
        return Arrays.copyOf(buffer.array(), length);
    }

    /** Random bytes and repeats, each of all the lengths and distances that the decoder tells apart. */
    private byte[] repetitive(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        int longest = 2 << random.nextInt(9);
        for (int i = 1 + random.nextInt(longest); i < length; i += random.nextInt(longest)) {
            int distance = 1 + random.nextInt(Math.min(i, 2 << random.nextInt(16)));
            for (int end = Math.min(length, i + 4 + random.nextInt(longest)); i < end; i++) {
                bytes[i] = bytes[i - distance];
            }
        }
        return bytes;
    }

    private static byte[] compress(Compressor compressor, byte[] bytes) {
        byte[] block = new byte[compressor.maxCompressedLength(bytes.length)];
        return Arrays.copyOf(block, compressor.compress(bytes, 0, bytes.length, block, 0, block.length));
    }

    /** Also checks that the bytes after the output stay as they were. */
    private static byte[] decompress(byte[] block, int length) {
        byte[] output = new byte[length + GUARD];
        SnappyDecoder.decompress(
                new Bytes(Arrays.copyOf(block, block.length + GUARD), 0, block.length), output, length);
        assertThat(Arrays.copyOfRange(output, length, output.length)).containsOnly(0);
        return Arrays.copyOf(output, length);
    }
}
