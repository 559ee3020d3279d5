package dev.sheaf.exec.function.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionRegistryTest {
    private static final Argument DATE = Argument.of(DataType.DATE);

    private final FunctionRegistry registry = FunctionRegistry.builtIn();

    @Test
    void anUnknownNameSuggestsTheNearest() {
        assertThatThrownBy(() -> registry.resolveScalar("substrnig", List.of()))
                .hasMessage("Unknown function \"substrnig\". Did you mean \"substring\"?");
    }

    @Test
    void refusedArgumentsAreListed() {
        assertThatThrownBy(() -> registry.resolveScalar("+", List.of(DATE, DATE)))
                .hasMessage("Operator + does not take arguments of type (DATE, DATE)");
    }

    @Test
    void anAliasInAnyCaseIsTheSameFunction() {
        List<Argument> text = List.of(Argument.of(DataType.VARCHAR));
        assertThat(registry.resolveScalar("CHAR_LENGTH", text)).isEqualTo(registry.resolveScalar("length", text));
    }

    @Test
    void whatTextSpellsChoosesTheOverload() {
        assertThat(dateMinus("2024-01-01")).isEqualTo(DataType.BIGINT);
        assertThat(dateMinus("7")).isEqualTo(DataType.DATE);
        assertThat(dateMinus("1 week")).isEqualTo(DataType.TIMESTAMP);
    }

    private DataType dateMinus(String text) {
        return registry.resolveScalar("-", List.of(DATE, Argument.of(Scalar.ofText(text))))
                .signature()
                .result();
    }
}
