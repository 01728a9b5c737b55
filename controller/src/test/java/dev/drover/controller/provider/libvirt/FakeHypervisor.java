package dev.drover.controller.provider.libvirt;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.drover.controller.download.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A hypervisor in memory, which refuses what libvirt refuses and can fail at any write. */
final class FakeHypervisor implements Hypervisor, DomainApi, NetworkApi, StorageApi {
  final Map<String, Domain> domains = new TreeMap<>();
  final Map<String, VirtualNetwork> networks = new TreeMap<>();
  final Map<String, Pool> pools = new TreeMap<>();
  final Map<String, Volume> volumes = new TreeMap<>();
  final Map<String, byte[]> contents = new TreeMap<>();
  final Map<String, String> leases = new TreeMap<>();
  final List<String> writes = new ArrayList<>();
  final ListMultimap<String, Subnet> hostSubnets = ArrayListMultimap.create();
  Optional<Long> freeSpace = Optional.empty();
  Host host = new Host("id", "x86_64", true);
  Consumer<String> beforeWrite = write -> {};

  @Override
  public Host host() {
    return host;
  }

  @Override
  public DomainApi compute() {
    return this;
  }

  @Override
  public NetworkApi networking() {
    return this;
  }

  @Override
  public StorageApi storage() {
    return this;
  }

  @Override
  public List<Domain> domains() {
    return List.copyOf(domains.values());
  }

  @Override
  public Optional<Domain> domain(String name) {
    return Optional.ofNullable(domains.get(name));
  }

  @Override
  public ListMultimap<String, Subnet> hostSubnets() {
    return hostSubnets;
  }

  @Override
  public Optional<Long> freeSpace(String folder) {
    return freeSpace;
  }

  /** A copy, as from libvirt, so that an edit of it changes nothing. */
  @Override
  public Optional<Domain> domain(UUID uuid) {
    return domains().stream()
        .filter(domain -> domain.uuid().equals(uuid))
        .findAny()
        .map(it -> new Domain(copy(it.definition()), it.live(), it.state(), it.autostart()));
  }

  @Override
  public void defineDomain(Xml definition) {
    write("define VM");
    Domain fresh = new Domain(copy(definition), Optional.empty(), Domain.State.STOPPED, false);
    Domain was = domains.getOrDefault(fresh.name(), fresh);
    require(was.uuid().equals(fresh.uuid()));
    List<Xml> slots = fresh.definition().all("devices/controller");
    for (int index = 0; index < slots.size(); index++) {
      slots.get(index).set("index", index);
    }
    domains.put(
        fresh.name(), new Domain(fresh.definition(), was.live(), was.state(), was.autostart()));
  }

  @Override
  public void setMark(Mark mark) {
    write("mark");
    Domain was = domainWith(mark.uuid());
    Xml definition = copy(was.definition());
    mark.addTo(definition);
    domains.put(was.name(), new Domain(copy(definition), was.live(), was.state(), was.autostart()));
  }

  @Override
  public void autostartDomain(UUID uuid, boolean autostart) {
    write("autostart");
    Domain was = domainWith(uuid);
    domains.put(was.name(), new Domain(was.definition(), was.live(), was.state(), autostart));
  }

  @Override
  public void describeDomain(UUID uuid, String description) {
    write("describe");
    domainWith(uuid).live().orElseThrow().child("description").setText(description);
  }

  @Override
  public void attachDevice(UUID uuid, Xml device) {
    write("attach");
    Domain was = domainWith(uuid);
    require(volumes.keySet().containsAll(device.attributesBelow("source", "file")));
    String live = was.live().orElseThrow().toString().replace("</devices>", device + "</devices>");
    domains.put(
        was.name(),
        new Domain(was.definition(), Optional.of(Xml.parse(live)), was.state(), was.autostart()));
  }

  @Override
  public void growDisk(UUID uuid, String target, long capacity) {
    write("grow " + target);
    Xml disk =
        domainWith(uuid).live().orElseThrow().all("devices/disk").stream()
            .filter(it -> Disks.targetOf(it).equals(target))
            .findAny()
            .orElseThrow();
    resize(disk.attribute("source", "file").orElseThrow(), capacity);
  }

  @Override
  public void growVolume(Volume volume, long capacity) {
    write("grow " + volume.name());
    require(
        domains().stream()
            .flatMap(domain -> domain.live().stream())
            .noneMatch(live -> live.attributesBelow("source", "file").contains(volume.path())));
    resize(volume.path(), capacity);
  }

  private void resize(String path, long capacity) {
    Volume was = volumes.get(path);
    require(capacity >= was.capacity());
    volumes.put(path, new Volume(was.pool(), was.name(), path, capacity, was.backingPath()));
  }

  @Override
  public void shutDownDomain(UUID uuid) {
    stopDomain(uuid);
  }

  @Override
  public void startDomain(UUID uuid) {
    write("start VM");
    Domain domain = domainWith(uuid);
    require(volumes.keySet().containsAll(domain.diskPaths()));
    domain.attachments().stream()
        .filter(attachment -> attachment.type().equals("network"))
        .forEach(attachment -> require(networks.get(attachment.source()).running()));
    setState(domain.name(), Domain.State.RUNNING);
  }

  @Override
  public void stopDomain(UUID uuid) {
    write("stop VM");
    setState(domainWith(uuid).name(), Domain.State.STOPPED);
  }

  void setState(String name, Domain.State state) {
    Domain was = domains.get(name);
    Optional<Xml> live =
        was.live()
            .or(() -> Optional.of(copy(was.definition())))
            .filter(it -> state != Domain.State.STOPPED);
    domains.put(name, new Domain(was.definition(), live, state, was.autostart()));
  }

  @Override
  public void undefineDomain(UUID uuid) {
    write("undefine VM");
    domains.remove(domainWith(uuid).name());
  }

  @Override
  public Optional<String> guestAddress(UUID uuid, String mac) {
    return Optional.ofNullable(leases.get(mac));
  }

  @Override
  public List<VirtualNetwork> networks() {
    return networks.values().stream()
        .map(it -> new VirtualNetwork(copy(it.definition()), it.live().map(FakeHypervisor::copy)))
        .toList();
  }

  @Override
  public void defineNetwork(Xml definition) {
    write("define network");
    VirtualNetwork fresh = new VirtualNetwork(copy(definition), Optional.empty());
    VirtualNetwork was = networks.getOrDefault(fresh.name(), fresh);
    require(was.uuid().equals(fresh.uuid()));
    networks.put(fresh.name(), new VirtualNetwork(fresh.definition(), was.live()));
  }

  @Override
  public void startNetwork(UUID uuid) {
    write("start network");
    VirtualNetwork was = networkWith(uuid);
    require(!was.running());
    networks.put(
        was.name(), new VirtualNetwork(was.definition(), Optional.of(copy(was.definition()))));
  }

  @Override
  public void stopNetwork(UUID uuid) {
    write("stop network");
    VirtualNetwork was = networkWith(uuid);
    networks.put(was.name(), new VirtualNetwork(was.definition(), Optional.empty()));
  }

  @Override
  public void reserve(UUID network, Reservation reservation) {
    write("reserve");
    Xml live = networkWith(network).live().orElseThrow();
    require(Reservation.allOf(live).stream().noneMatch(reservation::collidesWith));
    reservation.writeTo(live.find("ip/dhcp").orElseThrow().add("host"));
  }

  @Override
  public void release(UUID network, Reservation reservation) {
    write("release");
    networkWith(network).live().orElseThrow().all("ip/dhcp/host").stream()
        .filter(host -> Reservation.read(host).equals(reservation))
        .findAny()
        .orElseThrow()
        .remove();
  }

  @Override
  public void removeNetwork(UUID uuid) {
    write("remove network");
    require(networks.values().removeIf(network -> network.uuid().equals(uuid)));
  }

  @Override
  public List<Pool> pools() {
    return List.copyOf(pools.values());
  }

  @Override
  public void startPool(Xml definition) {
    write("start pool");
    Pool pool = new Pool(definition, true, false);
    require(pools.putIfAbsent(pool.name(), pool) == null);
  }

  @Override
  public void keepPool(String pool) {
    write("keep pool");
    pools.compute(pool, (name, was) -> new Pool(was.definition(), true, true));
  }

  void stopPool(String pool) {
    pools.compute(pool, (name, was) -> new Pool(was.definition(), false, was.lasting()));
  }

  @Override
  public void removePool(String pool, boolean withFolder) {
    write("remove pool");
    pools.remove(pool);
  }

  @Override
  public void refreshPool(String pool) {
    require(pools.get(pool).running());
  }

  @Override
  public List<Volume> volumes(String pool, Predicate<String> wanted) {
    require(pools.get(pool).running());
    String folder = pools.get(pool).path();
    return volumes.values().stream()
        .filter(volume -> volume.path().equals(folder + "/" + volume.name()))
        .filter(volume -> wanted.test(volume.name()))
        .toList();
  }

  @Override
  public Volume createVolume(String pool, Xml definition) {
    Volume asked = Volume.read(pool, definition);
    write("create " + asked.name());
    String path = pools.get(pool).path() + "/" + asked.name();
    Volume volume = new Volume(pool, asked.name(), path, asked.capacity(), asked.backingPath());
    require(volumes.putIfAbsent(path, volume) == null);
    return volume;
  }

  @Override
  public void upload(Volume volume, InputStream bytes, long length, Progress progress)
      throws IOException {
    byte[] whole = bytes.readAllBytes();
    contents.put(volume.path(), Arrays.copyOf(whole, whole.length / 2));
    write("upload " + volume.name());
    contents.put(volume.path(), whole);
  }

  @Override
  public byte[] read(Volume volume, long offset, int length) {
    byte[] whole = contents.get(volume.path());
    return Arrays.copyOfRange(whole, (int) offset, Math.min(whole.length, (int) offset + length));
  }

  @Override
  public void deleteVolume(Volume volume) {
    write("delete " + volume.name());
    require(volumes.remove(volume.path()) != null);
    contents.remove(volume.path());
  }

  @Override
  public void close() {}

  private Domain domainWith(UUID uuid) {
    return domains().stream().filter(domain -> domain.uuid().equals(uuid)).findAny().orElseThrow();
  }

  private VirtualNetwork networkWith(UUID uuid) {
    return networks.values().stream().filter(it -> it.uuid().equals(uuid)).findAny().orElseThrow();
  }

  private static Xml copy(Xml xml) {
    return Xml.parse(xml.toString());
  }

  private void write(String what) {
    beforeWrite.accept(what);
    writes.add(what);
  }

  private static void require(boolean allowed) {
    assertThat(allowed).as("libvirt would allow this").isTrue();
  }
}
