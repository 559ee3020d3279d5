package dev.sheaf.database;

import dev.sheaf.database.catalog.SystemTable;
import dev.sheaf.database.settings.SessionSettings;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.error.SqlState;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.statement.Statement;
import dev.sheaf.storage.Secret;
import dev.sheaf.storage.Secrets;
import dev.sheaf.storage.Stores;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The secrets that one session uses: its database's, and temporary ones of its own. A confined session makes only the
 * latter, so it cannot change where, or as whom, the others read and write. Thread-safe.
 */
final class SessionSecrets {
    static final String FUNCTION = "secrets";

    private final AtomicReference<Secrets> own = new AtomicReference<>(Secrets.NONE);
    private final AtomicReference<Secrets> shared;
    private final SessionSettings settings;

    SessionSecrets(Stores stores, SessionSettings settings) {
        this.shared = stores.secrets();
        this.settings = settings;
    }

    Secrets own() {
        return Objects.requireNonNull(own.get());
    }

    private Secrets visibleShared() {
        return settings.isConfined() ? Secrets.NONE : Objects.requireNonNull(shared.get());
    }

    void create(Statement.CreateSecret create) {
        var secret = new Secret(create.type(), create.scopes(), create.options());
        Stores.check(secret);
        boolean isConfined = settings.isConfined();
        if (isConfined) {
            Secrets.requireNoAddress(secret);
        }
        (create.temporary() || isConfined ? own : shared).updateAndGet(secrets -> {
            if (!secrets.has(create.name()) || create.onConflict() == Statement.OnConflict.REPLACE) {
                return secrets.with(create.name(), secret);
            }
            if (create.onConflict() == Statement.OnConflict.IGNORE) {
                return secrets;
            }
            throw new SheafException(ErrorKind.NAME, "The secret \"" + create.name() + "\" already exists");
        });
    }

    void drop(Statement.DropSecret drop) {
        if (own().has(drop.name())) {
            own.updateAndGet(secrets -> secrets.with(drop.name(), null));
        } else if (visibleShared().has(drop.name())) {
            shared.updateAndGet(secrets -> secrets.with(drop.name(), null));
        } else if (!drop.ifExists()) {
            throw new SheafException(
                    SqlState.UNKNOWN_OBJECT,
                    "Unknown secret \"" + drop.name() + "\""
                            + (settings.isConfined() ? ": a confined session can drop only its own" : ""));
        }
    }

    TableFunction listing() {
        return SystemTable.function(FUNCTION, () -> {
            var table = new SystemTable(FUNCTION, "name, type, temporary BOOLEAN, scope, secret_string");
            list(visibleShared(), false, table);
            list(own(), true, table);
            return table.build();
        });
    }

    private static void list(Secrets secrets, boolean temporary, SystemTable table) {
        secrets.byName()
                .forEach((name, secret) -> table.add(
                        name, secret.type(), temporary, String.join(",", secret.scopes()), secret.toString()));
    }
}
