package dev.sheaf.database.mapping;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes apart and builds the records of one class, which need not be public. */
final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final Class<?> type;
    private final List<RecordComponent> components;
    private final List<Method> accessors;
    private final Constructor<?> constructor;

    private RecordShape(Class<?> type) {
        if (!type.isRecord()) {
            throw new SheafException(ErrorKind.INVALID, type.getName() + " is not a record class");
        }
        this.type = type;
        components = List.of(type.getRecordComponents());
        accessors = components.stream()
                .map(component -> open(component.getAccessor()))
                .toList();
        try {
            constructor = open(type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new)));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor", e);
        }
    }

    static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private <M extends AccessibleObject> M open(M member) {
        if (!member.trySetAccessible()) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "Cannot reach the record " + type.getName() + ": its module must open " + type.getPackageName());
        }
        return member;
    }

    List<RecordComponent> components() {
        return components;
    }

    /** A component as messages name it. */
    String nameOf(int component) {
        return type.getSimpleName() + "." + components.get(component).getName();
    }

    @Nullable
    Object get(Object record, int component) {
        try {
            return accessors.get(component).invoke(record);
        } catch (ReflectiveOperationException e) {
            throw failure("The accessor " + nameOf(component), e);
        }
    }

    Object create(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw failure("The constructor of " + type.getSimpleName(), e);
        }
    }

    private static SheafException failure(String what, ReflectiveOperationException error) {
        Throwable cause = error instanceof InvocationTargetException thrown ? thrown.getTargetException() : error;
        return UserCode.failure(what, cause);
    }
}
