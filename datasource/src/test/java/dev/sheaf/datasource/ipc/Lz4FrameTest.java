package dev.sheaf.datasource.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import io.airlift.compress.v3.lz4.Lz4FrameJavaCompressor;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Lz4FrameTest {
    private static final byte[] TEXT = "sheaf of wheat, ".repeat(4).getBytes(StandardCharsets.US_ASCII);

    /** {@link #TEXT} from {@code lz4 -BX --content-size}: with its size, and checksums of the block and of the whole. */
    private static final byte[] CHECKED = HexFormat.of()
            .parseHex(
                    "04224d187c404000000000000000fe1b000000ff017368656166206f662077686561742c20100018506561742c204f7c70f3000000008e38e9c0");

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 256})
    void undoesAnotherLibrarysCompression(int distinctBytes) {
        var random = new Random(distinctBytes);
        var original = new byte[300_000];
        for (int i = 0; i < original.length; i++) {
            original[i] = (byte) random.nextInt(distinctBytes);
        }
        var compressor = new Lz4FrameJavaCompressor();
        var frame = new byte[compressor.maxCompressedLength(original.length)];
        compressor.compress(original, 0, original.length, frame, 0, frame.length);
        var plain = new byte[original.length];
        assertThat(Lz4Frame.decode(frame, 0, plain)).isEqualTo(original.length);
        assertThat(plain).isEqualTo(original);
    }

    @Test
    void readsTheOptionalFields() {
        var plain = new byte[TEXT.length];
        Lz4Frame.decode(CHECKED, 0, plain);
        assertThat(plain).isEqualTo(TEXT);
    }

    @Test
    void refusesEveryCutAndEveryChangedByteOfAFrameWithChecksums() {
        for (int i = 0; i < CHECKED.length; i++) {
            byte[] cut = Arrays.copyOf(CHECKED, i);
            assertThatRuntimeException().isThrownBy(() -> Lz4Frame.decode(cut, 0, new byte[TEXT.length]));
            byte[] changed = CHECKED.clone();
            changed[i] ^= 1;
            assertThatRuntimeException().isThrownBy(() -> Lz4Frame.decode(changed, 0, new byte[TEXT.length]));
        }
    }
}
