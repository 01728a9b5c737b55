package dev.drover.controller.cluster.addon;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Artifacts;
import dev.drover.controller.download.Downloads;
import dev.drover.proto.Content;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a cluster's {@code manifests}: files, folders and URLs of Kubernetes objects. */
record Manifests(Artifacts artifacts) {
  /** A bundle for each source, in their order. */
  List<Bundle> read(List<String> sources) {
    List<Bundle> bundles = new ArrayList<>();
    Multiset<String> names = HashMultiset.create();
    Map<String, String> homes = new HashMap<>();
    for (String source : sources) {
      String shown = PrivateUrls.shown(source);
      List<Document> documents =
          Downloads.isUrl(source) ? download(source, "") : readLocal(Path.of(source));
      if (documents.isEmpty()) {
        throw new Failure(shown + " holds no object", "take it out of `manifests`");
      }
      Bundle.objectsOf(documents).forEach(object -> requireOnce(object, shown, homes));
      String name = shown.replaceFirst("/+$", "").replaceFirst(".*/", "");
      int namesakes = names.add(name, 1);
      String id = "manifest:" + name + (namesakes == 0 ? "" : "#" + (namesakes + 1));
      bundles.add(Bundle.of(id, Bundle.Claim.KEEPS, Map.of("source", shown), documents));
    }
    return bundles;
  }

  /** What a project publishes, with its file of checksums unless that is empty. */
  List<Document> download(String url, String checksumUrl) {
    Content file = PrivateUrls.reading(artifacts, url, () -> artifacts.file(url, checksumUrl));
    String text = artifacts.bytes(file).toStringUtf8();
    return Document.split(text.replaceFirst("^\uFEFF", ""), PrivateUrls.shown(url));
  }

  /** Like kubectl, it does not look into a folder's folders. */
  private List<Document> readLocal(Path path) {
    List<Path> files =
        Stream.of("*.yaml", "*.yml", "*.json")
            .flatMap(pattern -> artifacts.inputs().glob(path, pattern).stream())
            .sorted()
            .toList();
    if (files.isEmpty() && !artifacts.inputs().isFile(path)) {
      throw new Failure(
          path + " does not exist, or is a folder with no *.yaml, *.yml or *.json",
          "put objects there, or take it out of `manifests`");
    }
    return (files.isEmpty() ? List.of(path) : files)
        .stream()
            .flatMap(
                file -> Document.split(artifacts.inputs().text(file), file.toString()).stream())
            .toList();
  }

  /** Each apply of an object would take back what the other had set. */
  private static void requireOnce(ObjectName object, String source, Map<String, String> homes) {
    String earlier = homes.putIfAbsent(object.key(), source);
    if (earlier != null) {
      throw new Failure(
          "%s is in %s, and again in %s".formatted(object, earlier, source), "keep one of them");
    }
  }
}
