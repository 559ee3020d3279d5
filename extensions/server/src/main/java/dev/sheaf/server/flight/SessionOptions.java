package dev.sheaf.server.flight;

import static org.apache.arrow.flight.SessionOptionValueFactory.makeSessionOptionValue;

import dev.sheaf.Row;
import dev.sheaf.Session;
import dev.sheaf.database.catalog.SqlText;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.flight.GetSessionOptionsResult;
import org.apache.arrow.flight.SessionOptionValue;
import org.apache.arrow.flight.SessionOptionValueVisitor;
import org.apache.arrow.flight.SetSessionOptionsResult;
import org.apache.arrow.flight.SetSessionOptionsResult.ErrorValue;

/** Flight's session options: {@code catalog}, {@code schema}, and whatever the client could SET. */
record SessionOptions(Session session) {
    GetSessionOptionsResult get() {
        return new GetSessionOptionsResult(Map.of(
                "catalog", makeSessionOptionValue(currentCatalog()),
                "schema", makeSessionOptionValue(session.currentSchema())));
    }

    private String currentCatalog() {
        Row row = session.sql("SELECT current_database()").execute().toList().getFirst();
        return row.value(0).toString();
    }

    SetSessionOptionsResult set(Map<String, SessionOptionValue> options) {
        var errors = new HashMap<String, SetSessionOptionsResult.Error>();
        options.forEach((name, value) -> {
            try {
                set(name, value.acceptVisitor(new AsText()));
            } catch (SheafException e) {
                boolean isUnknown =
                        e.kind() == ErrorKind.NAME && !get().getSessionOptions().containsKey(name);
                errors.put(
                        name,
                        new SetSessionOptionsResult.Error(
                                isUnknown ? ErrorValue.INVALID_NAME : ErrorValue.INVALID_VALUE));
            }
        });
        return new SetSessionOptionsResult(errors);
    }

    private void set(String name, String value) {
        switch (name) {
            case "catalog" -> {
                if (!value.equalsIgnoreCase(currentCatalog())) {
                    session.execute("USE " + SqlText.name(value) + ".main").close();
                }
            }
            case "schema" -> session.use(value);
            default -> session.set(name, value);
        }
    }

    private static final class AsText implements SessionOptionValueVisitor<String> {
        @Override
        public String visit(String value) {
            return value;
        }

        @Override
        public String visit(boolean value) {
            return String.valueOf(value);
        }

        @Override
        public String visit(long value) {
            return String.valueOf(value);
        }

        @Override
        public String visit(double value) {
            return String.valueOf(value);
        }

        @Override
        public String visit(String[] value) {
            return String.join(",", value);
        }

        @Override
        public String visit(Void value) {
            return "";
        }
    }
}
