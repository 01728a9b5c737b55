package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.libvirt.Connect;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.Library;
import org.libvirt.LibvirtException;
import org.libvirt.jna.Libvirt.VirErrorCallback;

/** Loads libvirt's library, connects, and puts its errors into words for the user. */
final class NativeCalls {
  private static final int EPERM = 1;
  private static final int EACCES = 13;
  private static final Set<ErrorNumber> REFUSALS =
      Set.of(
          ErrorNumber.VIR_ERR_AUTH_FAILED,
          ErrorNumber.VIR_ERR_AUTH_CANCELLED,
          ErrorNumber.VIR_ERR_AUTH_UNAVAILABLE,
          ErrorNumber.VIR_ERR_ACCESS_DENIED,
          ErrorNumber.VIR_ERR_OPERATION_DENIED);
  private static final Set<ErrorNumber> ABSENCES =
      Set.of(
          ErrorNumber.VIR_ERR_NO_DOMAIN,
          ErrorNumber.VIR_ERR_NO_NETWORK,
          ErrorNumber.VIR_ERR_NO_STORAGE_POOL,
          ErrorNumber.VIR_ERR_NO_STORAGE_VOL);

  /** Replaces libvirt's printing to stderr. Native code holds it, so it must never be collected. */
  private static final VirErrorCallback SILENCE = (userData, error) -> {};

  private NativeCalls() {}

  interface Call<T> {
    T call() throws LibvirtException;
  }

  interface Action {
    void run() throws LibvirtException;
  }

  interface Query<H, T> {
    T ask(H handle) throws LibvirtException;
  }

  interface Use<H> extends Query<H, Boolean> {
    void accept(H handle) throws LibvirtException;

    @Override
    default Boolean ask(H handle) throws LibvirtException {
      accept(handle);
      return true;
    }
  }

  /** Loads the library, and returns its version. */
  static String load() {
    try {
      Connect.setErrorCallback(SILENCE);
      long version = Library.getVersion();
      return version / 1_000_000 + "." + version / 1000 % 1000 + "." + version % 1000;
    } catch (LinkageError | LibvirtException e) {
      throw new Failure(
          "libvirt's library cannot be loaded on this machine",
          "install libvirt: `apt install libvirt-daemon-system qemu-system` on Debian and Ubuntu,"
              + " or only libvirt0 for a remote hypervisor",
          e);
    }
  }

  static Connect connect(String uri) {
    load();
    try {
      return new Connect(uri);
    } catch (LibvirtException e) {
      if (isRefusal(e)) {
        throw new Failure(
            "you have no permission to use libvirt at " + uri + ": " + reason(e),
            "add your user to the hypervisor's libvirt group and log in again, or use sudo",
            e);
      }
      throw new Failure(
          "cannot reach libvirt at " + uri + ": " + reason(e), nextStepToConnect(reason(e)), e);
    }
  }

  /** Of a failed login, libvirt only passes on what ssh printed. */
  static String nextStepToConnect(String reason) {
    if (reason.contains("Host key verification failed")) {
      return "log in to the hypervisor once with ssh, and check its host key";
    }
    if (reason.contains("Permission denied (")) {
      return "check that your ssh logs in to the hypervisor, as the user in the URI";
    }
    return "check the URI, and that the hypervisor has libvirt-daemon-system and runs it"
        + " (`systemctl start libvirtd`)";
  }

  /** {@code what} follows "libvirt could not". */
  static <T> T call(String what, Call<T> call) {
    try {
      return call.call();
    } catch (LibvirtException e) {
      throw failure(what, e);
    }
  }

  static void run(String what, Action action) {
    try {
      action.run();
    } catch (LibvirtException e) {
      throw failure(what, e);
    }
  }

  /** Empty if the thing is not there, or has gone since it was listed. */
  static <T> Optional<T> ifPresent(String what, Call<T> call) {
    try {
      return Optional.of(call.call());
    } catch (LibvirtException e) {
      if (ABSENCES.contains(e.getError().getCode())) {
        return Optional.empty();
      }
      throw failure(what, e);
    }
  }

  /** Frees the handle, whatever comes of the query. */
  static <H, T> T with(H handle, Use<H> free, Query<H, T> query) throws LibvirtException {
    try {
      return query.ask(handle);
    } finally {
      free.accept(handle);
    }
  }

  /** libvirt lists running and stopped things apart. */
  static SortedSet<String> names(String what, Call<String[]> running, Call<String[]> stopped) {
    SortedSet<String> names = new TreeSet<>(List.of(call(what, running)));
    names.addAll(List.of(call(what, stopped)));
    return names;
  }

  static Failure failure(String what, LibvirtException e) {
    return failure(what, reason(e), e);
  }

  static Failure failure(String what, String reason, @Nullable Throwable cause) {
    return new Failure("libvirt could not " + what + ": " + reason, nextStep(reason), cause);
  }

  private static String nextStep(String reason) {
    if (reason.contains("any firmware")) {
      return "install UEFI firmware on the hypervisor (the ovmf package), then apply again";
    }
    if (reason.contains("already in use by interface")) {
      return "give the network a `cidr` that the hypervisor does not use yet";
    }
    return "mend that on the hypervisor or in the manifest, then run the command again";
  }

  private static boolean isRefusal(LibvirtException e) {
    ErrorNumber code = e.getError().getCode();
    int errno = e.getError().getInt1();
    return REFUSALS.contains(code)
        || (code == ErrorNumber.VIR_ERR_SYSTEM_ERROR && (errno == EACCES || errno == EPERM));
  }

  private static String reason(LibvirtException e) {
    return String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
  }
}
