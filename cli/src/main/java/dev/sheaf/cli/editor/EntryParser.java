package dev.sheaf.cli.editor;

import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Decides whether Enter runs the entry or starts another line of it, and which word Tab completes. */
final class EntryParser implements Parser {
    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE
                && !SqlEditor.isCommand(line)
                && !SqlTokens.of(line).isComplete()) {
            throw new EOFError(-1, cursor, "The statement has no semicolon yet");
        }
        int start = cursor;
        while (start > 0 && continuesWord(line, start - 1)) {
            start--;
        }
        return new WordAtCursor(line, cursor, line.substring(start, cursor));
    }

    private static boolean continuesWord(String line, int position) {
        char character = line.charAt(position);
        return Character.isLetterOrDigit(character)
                || character == '_'
                || character == '"'
                || (character == '.' && SqlEditor.isCommand(line));
    }

    /** A backslash means nothing to the editor, so it must reach the SQL parser. */
    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    private record WordAtCursor(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}
