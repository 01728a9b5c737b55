package dev.drover.controller.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import dev.drover.common.Failure;
import dev.drover.proto.Cluster;
import java.util.List;
import java.util.Optional;

/**
 * One cluster as the manifest wants it.
 *
 * @param servers in the manifest's order; none for a cluster that runs elsewhere
 * @param serverToken stays the same for the cluster's life, and never reaches a worker
 * @param workerToken likewise, and lets only workers join; both are letters and digits if generated
 */
public record Setup(
    String name,
    Cluster definition,
    List<Member> servers,
    List<Member> workers,
    String serverToken,
    String workerToken,
    Artifacts artifacts,
    Waiting waiting) {

  /** Where the manifest says that the API is reached, if it does. */
  public Optional<HostAndPort> endpoint() {
    if (!definition.hasEndpoint()) {
      return Optional.empty();
    }
    try {
      HostAndPort endpoint = HostAndPort.fromString(definition.getEndpoint());
      // Anything with two colons, a URL too, has been taken for an IPv6 address.
      String host = endpoint.getHost();
      checkArgument(InetAddresses.isInetAddress(host) || InternetDomainName.isValid(host));
      return Optional.of(endpoint.withDefaultPort(Api.PORT));
    } catch (IllegalArgumentException e) {
      throw new Failure(
          "the `endpoint` is not a host", "write HOST or HOST:PORT, with no https:// or path", e);
    }
  }

  /** Leaves out the tokens and the definition, which hold secrets. */
  @Override
  public String toString() {
    return name;
  }
}
