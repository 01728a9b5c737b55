package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.rig.Lab;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks the bundle's jars for what only reflection reaches, and no other test may come to. */
@Tag("container")
final class ShrunkAgentEndToEndTest {
  private static final Path LIB = Lab.distribution().resolve("agent/drover-agent/lib");

  @Test
  void protobufFindsTheAccessorsOfEveryMessage() throws Exception {
    List<String> messages = new ArrayList<>();
    try (URLClassLoader agent = new URLClassLoader(urls(), ClassLoader.getPlatformClassLoader())) {
      Class<?> message = agent.loadClass("com.google.protobuf.GeneratedMessage");
      for (String name : classesIn(jars("drover-proto-").get(0))) {
        Class<?> type = agent.loadClass(name);
        if (message.isAssignableFrom(type)) {
          Object empty = type.getMethod("getDefaultInstance").invoke(null);
          assertThat(message.getMethod("getAllFields").invoke(empty)).hasToString("{}");
          messages.add(type.getSimpleName());
        }
      }
    }

    assertThat(messages).contains("Envelope", "SwapResource", "LedgerCommit");
  }

  private static URL[] urls() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars("")) {
      urls.add(jar.toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }

  private static List<Path> jars(String prefix) throws IOException {
    try (Stream<Path> files = Files.list(LIB)) {
      return files.filter(file -> file.getFileName().toString().matches(prefix + ".*jar")).toList();
    }
  }

  private static List<String> classesIn(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .toList();
    }
  }
}
