package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.Projection;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.QualifiedName.Space;
import dev.sheaf.logical.catalog.SqlMacro;
import dev.sheaf.logical.plan.Plan;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CreateMacroContext;
import dev.sheaf.sql.parser.SqlParser.CreatePrefixContext;
import dev.sheaf.sql.parser.SqlParser.CreateTypeContext;
import dev.sheaf.sql.parser.SqlParser.DropMacroContext;
import dev.sheaf.sql.parser.SqlParser.DropTypeContext;
import dev.sheaf.sql.parser.SqlParser.MacroOverloadContext;
import dev.sheaf.sql.parser.SqlParser.MacroParameterContext;
import dev.sheaf.sql.parser.SqlParser.NewNameContext;
import dev.sheaf.sql.parser.SqlParser.QualifiedNameContext;
import dev.sheaf.sql.parser.SqlParser.SetVariableContext;
import dev.sheaf.sql.parser.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;

/** Binds the statements that make and remove macros, types and variables. */
record DefinitionBinder(Environment environment) {
    Statement createMacro(CreateMacroContext syntax) {
        List<MacroOverloadContext> overloads = syntax.macroOverloads().macroOverload();
        boolean givesRows = overloads.getFirst().query() != null;
        if (overloads.stream().anyMatch(overload -> (overload.query() != null) != givesRows)) {
            throw Errors.invalid("The overloads of a macro must all give values, or all give tables");
        }
        if (!Syntax.parameters(syntax).isEmpty()) {
            throw Errors.invalid("A macro cannot have parameters such as ? or $1");
        }
        QualifiedName name =
                created(syntax.createPrefix(), syntax.newName(), givesRows ? Space.TABLE_MACRO : Space.MACRO);
        List<String> searchPath = new TableNames(binding()).searchPathOf(name);
        var signatures = new HashSet<List<String>>();
        for (MacroOverloadContext overload : overloads) {
            if (!signatures.add(signature(overload.macroParameter()))) {
                throw Errors.invalid("Two overloads of the macro " + Errors.quote(name) + " take the same arguments");
            }
            new MacroBinder(Scope.of(environment, Namespace.EMPTY, Clause.SELECT)).check(name, searchPath, overload);
        }
        return new Statement.CreateMacro(
                name,
                new SqlMacro(Syntax.source(syntax.macroOverloads()), searchPath),
                StatementBinder.onConflict(syntax.createPrefix(), syntax.newName()));
    }

    /** The types of the parameters, once those are found to be in order. */
    private List<String> signature(List<MacroParameterContext> parameters) {
        var names = new HashSet<String>();
        boolean hasDefault = false;
        for (MacroParameterContext parameter : parameters) {
            if (!names.add(Name.of(parameter).lowerCase())) {
                throw Errors.name("The parameter " + Name.of(parameter) + " is named twice");
            }
            if (parameter.expression() != null) {
                var _ = Scope.of(environment, Namespace.EMPTY, Clause.MACRO_DEFAULT)
                        .bind(parameter.expression());
                hasDefault = true;
            } else if (hasDefault) {
                throw Errors.invalid(
                        "The parameter " + Name.of(parameter) + " needs a default, since one before it has");
            }
        }
        return parameters.stream()
                .map(each -> each.type() == null
                        ? ""
                        : Types.of(each.type(), binding()).toString())
                .toList();
    }

    /** Without TABLE, it drops a table macro if there is no other. */
    Statement dropMacro(DropMacroContext syntax) {
        List<Space> spaces =
                syntax.TABLE() != null ? List.of(Space.TABLE_MACRO) : List.of(Space.MACRO, Space.TABLE_MACRO);
        return drop(syntax.qualifiedName(), spaces, Statement.Kind.MACRO, syntax.IF() != null);
    }

    Statement dropType(DropTypeContext syntax) {
        return drop(syntax.qualifiedName(), List.of(Space.TYPE), Statement.Kind.TYPE, syntax.IF() != null);
    }

    private Statement drop(QualifiedNameContext syntax, List<Space> spaces, Statement.Kind kind, boolean ifExists) {
        var names = new DefinedNames(binding());
        String name = TableNames.unqualified(syntax);
        for (Space space : spaces) {
            QualifiedName found = names.find(new TableNames(binding()).writtenSchema(syntax), name, space);
            if (found != null) {
                return new Statement.Drop(found, kind, ifExists, false);
            }
        }
        if (!ifExists) {
            throw names.unknown(kind.name().toLowerCase(Locale.ROOT), name, spaces.getFirst(), List.of());
        }
        return new Statement.Drop(new TableNames(binding()).resolve(syntax).in(spaces.getFirst()), kind, true, false);
    }

    Statement createType(CreateTypeContext syntax) {
        QualifiedName name = created(syntax.createPrefix(), syntax.newName(), Space.TYPE);
        Statement.OnConflict onConflict = StatementBinder.onConflict(syntax.createPrefix(), syntax.newName());
        if (Types.isBuiltIn(name.name())) {
            throw Errors.name("The type " + Errors.quote(name) + " already exists: it is built in");
        }
        if (syntax.type() != null) {
            if (TypeLimits.occurIn(syntax.type())) {
                throw Errors.unsupported(
                        "A named type with an unsigned integer, a list's length or a time's precision");
            }
            return new Statement.CreateType(name, Types.of(syntax.type(), binding()), onConflict);
        }
        Plan.Root labels = new QueryBinder(environment).bind(syntax.query());
        if (labels.names().size() != 1) {
            throw Errors.invalid("The query of an ENUM must return one column, not "
                    + labels.names().size());
        }
        var texts = new Plan.Root(Conversions.cast(labels.node(), List.of(DataType.VARCHAR)), labels.names());
        return new Statement.CreateEnum(name, binding().plan(texts), onConflict);
    }

    Statement setVariable(SetVariableContext syntax) {
        String name = Name.of(syntax.label()).text();
        var value = new Projection();
        value.add(name, Scope.of(environment, Namespace.EMPTY, Clause.SET).bind(syntax.expression()));
        return new Statement.SetVariable(
                name, binding().plan(new Plan.Root(value.over(Relations.singleRow()), List.of(name))));
    }

    private QualifiedName created(CreatePrefixContext prefix, NewNameContext name, Space space) {
        return new TableNames(binding()).created(prefix, name).in(space);
    }

    private Binding binding() {
        return environment.binding();
    }
}
