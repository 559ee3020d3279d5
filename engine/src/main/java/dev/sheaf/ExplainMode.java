package dev.sheaf;

/** How a plan is shown. Every form is for people, and its layout may change between releases. */
public enum ExplainMode {
    /** The operators as an indented tree. No query runs. */
    TEXT,
    /** The operators as a Mermaid flowchart. No query runs. */
    MERMAID,
    /** As {@link #TEXT}, with what each operator did. The queries run to their end, and their rows are discarded. */
    ANALYZE
}
