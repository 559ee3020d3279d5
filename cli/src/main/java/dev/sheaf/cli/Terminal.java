package dev.sheaf.cli;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;

/** The three standard streams. Only results go to standard output; progress, warnings and errors are messages. */
record Terminal(InputStream input, Writer results, PrintWriter messages) {}
