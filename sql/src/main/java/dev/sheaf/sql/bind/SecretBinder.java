package dev.sheaf.sql.bind;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.sql.parser.SqlParser.CreateSecretContext;
import dev.sheaf.sql.parser.SqlParser.DropSecretContext;
import dev.sheaf.sql.parser.SqlParser.SecretOptionContext;
import dev.sheaf.sql.parser.SqlParser.SecretValueContext;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Binds CREATE SECRET and DROP SECRET. No message quotes an option or a value. */
record SecretBinder(Environment environment) {
    Statement create(CreateSecretContext syntax) {
        if (syntax.PERSISTENT() != null) {
            throw Errors.unsupported("A persistent secret, which would be stored,");
        }
        if (syntax.createPrefix().REPLACE() != null && syntax.IF() != null) {
            throw Errors.invalid("OR REPLACE and IF NOT EXISTS exclude each other");
        }
        var options = new HashMap<String, String>();
        List<String> scopes = List.of();
        for (SecretOptionContext option : syntax.secretOption()) {
            String name = Name.of(option).lowerCase();
            List<String> values = option.secretValue().stream().map(this::value).toList();
            if (name.equals("scope") && scopes.isEmpty()) {
                scopes = values;
            } else if (values.size() > 1 || name.equals("scope") || options.put(name, values.getFirst()) != null) {
                throw Errors.invalid("A secret takes each option once, and a list only as its SCOPE");
            }
        }
        String written = options.remove("type");
        if (written == null) {
            throw Errors.invalid("A secret needs a TYPE, such as s3");
        }
        String type = written.toLowerCase(Locale.ROOT);
        return new Statement.CreateSecret(
                syntax.identifier() == null
                        ? "__default_" + type
                        : Name.of(syntax.identifier()).text(),
                type,
                scopes.isEmpty() ? List.of(type + "://") : scopes,
                Map.copyOf(options),
                syntax.createPrefix().TEMP() != null || syntax.createPrefix().TEMPORARY() != null,
                syntax.createPrefix().REPLACE() != null
                        ? Statement.OnConflict.REPLACE
                        : syntax.IF() != null ? Statement.OnConflict.IGNORE : Statement.OnConflict.FAIL);
    }

    private String value(SecretValueContext syntax) {
        if (syntax.PARAMETER() == null) {
            return CopyBinder.value(syntax.optionValue());
        }
        Scalar value = environment.binding().parameters().get(syntax.PARAMETER().getSymbol());
        if (value == null || value.isNull() || !value.type().equals(DataType.VARCHAR)) {
            throw Errors.invalid("A parameter of a secret must be given as text");
        }
        return value.asText();
    }

    static Statement drop(DropSecretContext syntax) {
        return new Statement.DropSecret(Name.of(syntax.identifier()).text(), syntax.IF() != null);
    }
}
