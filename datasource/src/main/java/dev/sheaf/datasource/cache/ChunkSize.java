package dev.sheaf.datasource.cache;

/** What a format expects of a chunk before it is decoded: its rows, and the bytes that it would take in the cache. */
public record ChunkSize(long rows, long bytes) {}
