package dev.sheaf.sql.bind;

import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.ColumnDefinition;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.Parsing;
import dev.sheaf.sql.parser.SqlParser.DropContext;
import dev.sheaf.sql.parser.SqlParser.NamedTableContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.QueryContext;
import dev.sheaf.sql.parser.SqlParser.QueryTermContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds DROP of a table, a view, a sequence and their like, with whatever goes with it. */
record DropBinder(Environment environment) {
    Statement bind(DropContext syntax) {
        Binding binding = environment.binding();
        var kind = Statement.Kind.valueOf(syntax.kind.getText().toUpperCase(Locale.ROOT));
        boolean cascade = syntax.CASCADE() != null;
        Set<QualifiedName> named = syntax.qualifiedName().stream()
                .map(name -> kind == Statement.Kind.SEQUENCE
                        ? SequenceCall.resolve(name, binding)
                        : new TableNames(binding).resolve(name))
                .collect(Collectors.toCollection(TreeSet::new));
        List<QualifiedName> missing =
                named.stream().filter(name -> !binding.catalog().contains(name)).toList();
        List<QualifiedName> dropped =
                named.stream().filter(name -> !missing.contains(name)).toList();
        if (dropped.isEmpty() || (!missing.isEmpty() && syntax.IF() == null)) {
            return new Statement.Drop(missing.getFirst(), kind, syntax.IF() != null, false);
        }
        if (dropped.stream().map(QualifiedName::catalog).distinct().count() > 1) {
            throw Errors.unsupported("A DROP in several catalogs");
        }
        if (dropped.stream().map(QualifiedName::isTemporary).distinct().count() > 1) {
            throw Errors.unsupported("Dropping temporary objects together with others");
        }
        var steps = new ArrayList<Statement.Change>();
        dropped.forEach(name -> steps.add(new Statement.Drop(name, kind, syntax.IF() != null, false)));
        if (kind == Statement.Kind.SEQUENCE) {
            relationsBeside(dropped.getFirst())
                    .forEach(table -> dropDefaults(table, dropped, cascade).ifPresent(steps::add));
        } else {
            for (QualifiedName name : dropped) {
                binding.catalog()
                        .definition(name)
                        .ifPresent(table ->
                                steps.addAll(new ColumnExpressions(binding, name).dropIdentities(table.columns())));
            }
            if (cascade) {
                viewsOver(dropped)
                        .forEach(view -> steps.add(new Statement.Drop(view, Statement.Kind.VIEW, false, false)));
            }
        }
        return Statement.Steps.of(dropped.getFirst(), steps);
    }

    /** Those of its catalog, since a statement changes no other. */
    private List<QualifiedName> relationsBeside(QualifiedName dropped) {
        Catalog catalog = environment.binding().catalog();
        return catalog.schemaNames(dropped.catalog()).stream()
                .flatMap(schema -> catalog.relationNames(schema).stream().map(name -> new QualifiedName(schema, name)))
                .toList();
    }

    /** The statement that frees a table of sequences, if its defaults use any. */
    private Optional<Statement.Change> dropDefaults(
            QualifiedName table, List<QualifiedName> sequences, boolean cascade) {
        var expressions = new ColumnExpressions(environment.binding(), table);
        Function<ColumnDefinition, Optional<QualifiedName>> used = column -> sequences.stream()
                .filter(sequence -> expressions.sequencesOf(column).stream().anyMatch(sequence::matches))
                .findFirst();
        List<ColumnDefinition> users = environment.binding().catalog().definition(table).stream()
                .flatMap(definition -> definition.columns().stream())
                .filter(column -> used.apply(column).isPresent())
                .toList();
        if (users.isEmpty()) {
            return Optional.empty();
        }
        QualifiedName sequence = used.apply(users.getFirst()).orElseThrow();
        // A statement changes the temporary objects or the others, and never both.
        boolean canCascade = table.isTemporary() == sequence.isTemporary();
        if (!cascade || !canCascade) {
            throw new SheafException(
                    SqlState.DEPENDENT_OBJECTS,
                    "The default of " + table + "." + users.getFirst().name() + " depends on the sequence "
                            + Errors.quote(sequence) + ". Drop that default first"
                            + (canCascade ? ", or add CASCADE" : ""));
        }
        return Optional.of(new AlterBinder(environment, table).dropDefaults(users));
    }

    /** The views that read them, also through others. */
    private Set<QualifiedName> viewsOver(List<QualifiedName> dropped) {
        var inputs = new TreeMap<QualifiedName, Set<QualifiedName>>();
        for (QualifiedName name : relationsBeside(dropped.getFirst())) {
            if (name.isTemporary() == dropped.getFirst().isTemporary()) {
                environment.binding().catalog().view(name).ifPresent(view -> inputs.put(name, inputsOf(name, view)));
            }
        }
        var found = new TreeSet<>(dropped);
        for (var pending = new ArrayDeque<>(found); !pending.isEmpty(); ) {
            QualifiedName gone = pending.remove();
            inputs.forEach((view, read) -> {
                if (read.contains(gone) && found.add(view)) {
                    pending.add(view);
                }
            });
        }
        dropped.forEach(found::remove);
        return found;
    }

    /** From its text alone, since binding would open files, and fail if the view is broken already. */
    private Set<QualifiedName> inputsOf(QualifiedName name, Relation.View view) {
        Binding binding = environment.binding();
        QueryContext query = Parsing.query(view.sql());
        Syntax.requireStack(query);
        binding.expansions().add(new Binding.Expansion(name, view.searchPath(), List.of()));
        Set<QualifiedName> read = Syntax.all(query, QualifiedNameContext.class).stream()
                .filter(table -> table.parent instanceof NamedTableContext || table.parent instanceof QueryTermContext)
                .filter(table -> !isCommonTable(table))
                .map(new TableNames(binding)::resolve)
                .collect(Collectors.toCollection(TreeSet::new));
        binding.expansions().removeLast();
        return read;
    }

    private static boolean isCommonTable(QualifiedNameContext table) {
        for (ParserRuleContext node = table; node != null && table.label().isEmpty(); node = node.getParent()) {
            if (node instanceof QueryContext query
                    && query.commonTable().stream()
                            .filter(each -> query.RECURSIVE() != null
                                    || each.stop.getTokenIndex() < table.start.getTokenIndex())
                            .anyMatch(
                                    each -> Name.of(table).matches(Name.of(each).text()))) {
                return true;
            }
        }
        return false;
    }
}
