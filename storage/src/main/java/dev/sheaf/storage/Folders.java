package dev.sheaf.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Steps on local folders that others may be changing at the same time. What has vanished counts as empty. */
final class Folders {
    interface Question {
        Optional<Path> ask(Path entry) throws IOException;
    }

    private Folders() {}

    static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    /** Writers keep markers, checksums and unfinished output under such names. {@code _day=1} is a partition. */
    static boolean isHidden(Path path) {
        String name = name(path);
        return isHidden(name, name.startsWith("_") && Files.isDirectory(path));
    }

    static boolean isHidden(String name, boolean isFolder) {
        return name.startsWith(".") || (name.startsWith("_") && !(isFolder && name.contains("=")));
    }

    /** A link to a folder is none. */
    static boolean isFolder(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
    }

    /** The real path of {@code path}, or of the nearest folder above it that exists. */
    static Path nearestReal(Path path) throws IOException {
        Path absolute = path.toAbsolutePath();
        try {
            return absolute.toRealPath();
        } catch (NoSuchFileException e) {
            Path parent = absolute.getParent();
            if (parent == null) {
                throw e;
            }
            return nearestReal(parent);
        }
    }

    static List<Path> entries(Path folder) throws IOException {
        var entries = new ArrayList<Path>();
        findFirst(folder, entry -> {
            entries.add(entry);
            return Optional.empty();
        });
        return entries;
    }

    /** The first answer that an entry gives. The rest of the folder is not read. */
    static Optional<Path> findFirst(Path folder, Question question) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                Optional<Path> answer = question.ask(entry);
                if (answer.isPresent()) {
                    return answer;
                }
            }
            return Optional.empty();
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }

    /** Returns whether it is gone. */
    static boolean deleteIfEmpty(Path folder) throws IOException {
        try {
            Files.deleteIfExists(folder);
            return true;
        } catch (DirectoryNotEmptyException _) {
            return false;
        }
    }

    /** Deletes a file, or a folder with all that it holds. Links are not followed. */
    static void deleteAll(Path path) throws IOException {
        do {
            for (Path entry : isFolder(path) ? entries(path) : List.<Path>of()) {
                deleteAll(entry);
            }
        } while (!deleteIfEmpty(path));
    }

    /** Makes a folder and those above it, if they are missing, so that they survive a power cut. */
    static void createDurably(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createDurably(parent);
            Files.createDirectories(folder);
            force(parent);
        }
    }

    /** Puts its entries on the disk. Windows cannot open a folder, and journals them without being asked. */
    static void force(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }
}
