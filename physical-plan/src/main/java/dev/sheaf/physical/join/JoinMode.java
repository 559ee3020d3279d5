package dev.sheaf.physical.join;

/** A join's kind, told by which side is built into the table and which probes it. */
public enum JoinMode {
    INNER,
    PROBE_OUTER,
    BUILD_OUTER,
    FULL,
    /** As {@link #PROBE_OUTER}, but a second match is an error. */
    SINGLE,
    PROBE_SEMI,
    PROBE_ANTI,
    PROBE_MARK,
    /** IN and NOT IN: without a match, the mark is NULL if a NULL on either side might have matched. */
    NULL_AWARE_MARK,
    BUILD_SEMI,
    BUILD_ANTI,
    BUILD_MARK;

    /** Whether it puts out matching pairs, with the probe columns first. The others put out the rows of one side. */
    public boolean emitsPairs() {
        return this == INNER || this == BUILD_OUTER || padsProbeRows();
    }

    /** Whether it puts out build rows by themselves, once all probing is done. */
    public boolean emitsBuildRows() {
        return this == BUILD_OUTER || this == FULL || this == BUILD_SEMI || this == BUILD_ANTI || this == BUILD_MARK;
    }

    /** Whether a probe row without a match has no effect, so that a scan may drop it. */
    public boolean ignoresUnmatchedProbeRows() {
        return this == INNER || this == PROBE_SEMI || (emitsBuildRows() && this != FULL);
    }

    boolean padsProbeRows() {
        return this == PROBE_OUTER || this == FULL || this == SINGLE;
    }

    boolean appendsMark() {
        return this == PROBE_MARK || this == NULL_AWARE_MARK || this == BUILD_MARK;
    }
}
