package dev.sheaf.storage;

/** What decides which files a session gets at one moment. Whatever was read under some rights is good for equal ones. */
public record Rights(AllowedPaths paths, Secrets own, Secrets shared) {}
