package dev.drover.controller.download;

import static dev.drover.controller.download.ChecksumTest.ABC_256;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.drover.common.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class DownloadsTest {
  private static final Optional<Checksum> ABC = Optional.of(Checksum.parse("sha256:" + ABC_256));

  private final AtomicInteger requests = new AtomicInteger();
  private final CountDownLatch testOver = new CountDownLatch(1);
  @TempDir private Path cache;
  private HttpServer server;
  private Downloads downloads;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    downloads = new Downloads(cache, Map.of());
  }

  @AfterEach
  void stopServer() {
    testOver.countDown();
    server.stop(0);
  }

  @Test
  void fetchesOnceAndReportsProgress() {
    String url = serve("/abc", text("abc"));
    List<String> heard = new ArrayList<>();

    Path file =
        downloads.fetch(url, ABC, (done, total) -> heard.add(done + "/" + total.getAsLong()));

    assertThat(file).hasContent("abc");
    assertThat(heard).endsWith("3/3");
    assertThat(downloads.fetch(url, ABC, Progress.NONE)).isEqualTo(file);
    assertThat(requests).hasValue(1);
  }

  @Test
  void aDamagedCopyIsFetchedAgain() throws IOException {
    String url = serve("/abc", text("abc"));
    Files.writeString(downloads.fetch(url, ABC, Progress.NONE), "abd");

    assertThat(downloads.fetch(url, ABC, Progress.NONE)).hasContent("abc");
  }

  @Test
  void withNoChecksumKeepsTheFirstCopyUntilItIsForgotten() {
    String url = serve("/count", exchange -> text("copy " + requests).handle(exchange));

    assertThat(downloads.fetch(url, Optional.empty(), Progress.NONE)).hasContent("copy 1");
    assertThat(downloads.fetch(url, Optional.empty(), Progress.NONE)).hasContent("copy 1");
    downloads.forget(url, Optional.empty());
    assertThat(downloads.fetch(url, Optional.empty(), Progress.NONE)).hasContent("copy 2");
  }

  @Test
  void followsRedirectsButNotForever() {
    serve("/files/abc", text("abc"));

    assertThat(downloads.fetch(serve("/old", redirect("files/abc")), ABC, Progress.NONE))
        .hasContent("abc");
    assertThatThrownBy(
            () ->
                downloads.fetch(serve("/loop", redirect("/loop")), Optional.empty(), Progress.NONE))
        .hasMessageContaining("redirected more than 10 times");
  }

  @ParameterizedTest
  @CsvSource({"https://a.test/x, http://a.test/x", "http://a.test/x, file:///x"})
  void refusesARedirectThatIsLessSecure(String from, String to) {
    assertThatThrownBy(() -> Http.redirect(URI.create(from), to))
        .hasMessageContaining("less secure");
  }

  @Test
  void goesThroughTheProxyOfTheEnvironment() {
    String proxy =
        serve("/", exchange -> text(exchange.getRequestURI().toString()).handle(exchange));
    downloads = new Downloads(cache, Map.of("http_proxy", proxy));

    assertThat(downloads.fetch("http://files.test/a", Optional.empty(), Progress.NONE))
        .hasContent("http://files.test/a");
  }

  @Test
  void aUrlsPasswordIsSentToItsServerAndFollowsNoRedirectToAnotherUrl() {
    String echo =
        serve(
            "/echo",
            exchange ->
                text(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")))
                    .handle(exchange));
    String moved = serve("/moved", redirect(echo));

    assertThat(downloads.fetch(echo.replace("//", "//a:b%40@"), Optional.empty(), Progress.NONE))
        .hasContent("Basic YTpiQA==");
    assertThat(downloads.fetch(moved.replace("//", "//a:b@"), Optional.empty(), Progress.NONE))
        .hasContent("null");
  }

  @Test
  void aWrongChecksumLeavesNothing() throws IOException {
    assertFailsAndLeavesNothing(
        serve("/abd", text("abd")), ABC, "not the expected sha256:" + ABC_256);
  }

  @Test
  void aMissingFileLeavesNothing() throws IOException {
    String url = serve("/gone", exchange -> exchange.sendResponseHeaders(404, -1));

    assertFailsAndLeavesNothing(url, ABC, "status 404");
  }

  @Test
  void aBodyCutShortLeavesNothingEvenWithNoChecksum() throws IOException {
    String url = serve("/cut", startOfABody(() -> {}));

    assertFailsAndLeavesNothing(url, Optional.empty(), "cannot download " + url);
  }

  @Test
  void aStalledBodyTimesOut() throws IOException {
    downloads = new Downloads(cache, Map.of(), Duration.ofSeconds(1));
    String url =
        serve("/stall", startOfABody(() -> Uninterruptibles.awaitUninterruptibly(testOver)));

    assertFailsAndLeavesNothing(url, Optional.empty(), "the server sent nothing for 1s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://127.0.0.1/a b", "ftp://127.0.0.1/a", "http:///a"})
  void namesWhatIsNoUrl(String url) throws IOException {
    assertFailsAndLeavesNothing(url, ABC, "write an http or https URL");
  }

  @Test
  void removesWhatAKilledProcessLeftButNotALiveDownload() throws IOException {
    Path folder = Files.createDirectory(cache.resolve("downloads-v1"));
    Path live = Files.writeString(folder.resolve("1.partial"), "a");
    Path dead = Files.writeString(folder.resolve("2.partial"), "a");
    Files.setLastModifiedTime(dead, FileTime.from(Instant.EPOCH));

    Path file = downloads.fetch(serve("/abc", text("abc")), ABC, Progress.NONE);

    assertThat(cachedFiles()).containsExactlyInAnyOrder(live, file);
  }

  @Test
  void looksAFileUpByItsNameInAChecksumFile() {
    String sums = serve("/SUMS", text(ABC_256 + "  my disk.img\n"));

    assertThat(ABC)
        .contains(downloads.resolve(sums, "https://a.test/my%20disk.img?mirror=1"))
        .contains(downloads.resolve(sums, "/images/my disk.img"));
    assertThatThrownBy(() -> downloads.resolve(sums, "/images/other.img"))
        .hasMessageContaining("lists no SHA-256 or SHA-512 checksum for other.img");
  }

  @Test
  void refusesAnImageInPlaceOfAChecksumFile() {
    String url = serve("/big", text("x".repeat(5 << 20)));

    assertThatThrownBy(() -> downloads.resolve(url, "disk.img")).hasMessageContaining("over 4MiB");
  }

  private void assertFailsAndLeavesNothing(String url, Optional<Checksum> checksum, String message)
      throws IOException {
    assertThatThrownBy(() -> downloads.fetch(url, checksum, Progress.NONE))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
    assertThat(cachedFiles()).isEmpty();
  }

  private List<Path> cachedFiles() throws IOException {
    try (Stream<Path> paths = Files.walk(cache)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private String serve(String path, HttpHandler handler) {
    server.createContext(
        path,
        exchange -> {
          requests.incrementAndGet();
          try (exchange) {
            handler.handle(exchange);
          }
        });
    InetSocketAddress address = server.getAddress();
    return "http://"
        + InetAddresses.toUriString(address.getAddress())
        + ":"
        + address.getPort()
        + path;
  }

  private static HttpHandler text(String body) {
    return exchange -> {
      exchange.sendResponseHeaders(200, body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    };
  }

  private static HttpHandler redirect(String location) {
    return exchange -> {
      exchange.getResponseHeaders().set("Location", location);
      exchange.sendResponseHeaders(302, -1);
    };
  }

  private static HttpHandler startOfABody(Runnable then) {
    return exchange -> {
      exchange.sendResponseHeaders(200, 1000);
      exchange.getResponseBody().write(new byte[10]);
      exchange.getResponseBody().flush();
      then.run();
      throw new IOException("hanging up");
    };
  }
}
