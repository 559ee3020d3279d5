package dev.sheaf.physical.spill;

/**
 * Where up to a batch of rows lie in a {@link SpillFile}.
 *
 * @param storedBytes their length in the file, which equals {@code plainBytes} if they are not compressed
 * @param checksum the CRC-32C of the stored bytes
 */
record Block(long offset, int storedBytes, int plainBytes, int rows, int checksum) {}
