package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.sql.parser.SqlParser.FileTableContext;
import dev.sheaf.sql.parser.SqlParser.FunctionTableContext;
import dev.sheaf.sql.parser.SqlParser.NamedTableContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Guesses from a statement's text, and that of its views, which locations it will read. It may miss some, or add some. */
public final class LikelyLocations {
    private record Text(ParserRuleContext syntax, List<String> searchPath) {}

    private final Catalog catalog;
    private final ArrayDeque<Text> ahead = new ArrayDeque<>();
    private final Set<QualifiedName> seen = new HashSet<>();
    private final List<String> found = new ArrayList<>();

    private LikelyLocations(Catalog catalog) {
        this.catalog = catalog;
    }

    public static List<String> of(ParserRuleContext statement, Catalog catalog) {
        var search = new LikelyLocations(catalog);
        search.ahead.add(new Text(statement, catalog.searchPath()));
        while (!search.ahead.isEmpty()) {
            try {
                search.visit(search.ahead.removeFirst());
            } catch (SheafException _) {
                // Binding reports it in its turn.
            }
        }
        return search.found;
    }

    private void visit(Text text) {
        switch (text.syntax) {
            case FileTableContext file -> found.add(Syntax.string(file.STRING()));
            case FunctionTableContext function
            when Name.of(function.word()).lowerCase().startsWith("read_")
                    && !function.tableArgument().isEmpty() -> addIfLiteral(function.tableArgument(0));
            case NamedTableContext table -> {
                List<Name> parts = Name.partsOf(table.qualifiedName());
                String name = parts.getLast().text();
                enter(
                        parts.size() == 1
                                ? catalog.resolve(name, text.searchPath)
                                : new QualifiedName(parts.get(parts.size() - 2).text(), name));
            }
            default ->
                text.syntax
                        .getRuleContexts(ParserRuleContext.class)
                        .forEach(part -> ahead.add(new Text(part, text.searchPath)));
        }
    }

    private void addIfLiteral(ParseTree argument) {
        ParseTree part = argument;
        while (part.getChildCount() == 1) {
            part = part.getChild(0);
        }
        if (part instanceof TerminalNode token && token.getText().startsWith("'")) {
            found.add(Syntax.string(token));
        }
    }

    private void enter(QualifiedName name) {
        if (seen.add(name)) {
            catalog.asSql(name).ifPresent(view -> ahead.add(new Text(TableBinder.parsed(view), view.searchPath())));
        }
    }
}
