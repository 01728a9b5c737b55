package dev.drover.controller.provider;

/**
 * The kinds of provider. A provider's <i>address</i> is enough to open it, also once it has left
 * the manifest: libvirt's URI, or another kind's key, a space and its value.
 */
public enum ProviderKind {
  LIBVIRT(""),
  LXD("lxd "),
  PXE("pxe ");

  private final String prefix;

  ProviderKind(String prefix) {
    this.prefix = prefix;
  }

  public static String addressOf(dev.drover.proto.Provider declared) {
    if (declared.hasLibvirt()) {
      return LIBVIRT.address(declared.getLibvirt());
    }
    return declared.hasLxd() ? LXD.address(declared.getLxd()) : PXE.address(declared.getPxe());
  }

  public static ProviderKind of(String address) {
    if (address.startsWith(LXD.prefix)) {
      return LXD;
    }
    return address.startsWith(PXE.prefix) ? PXE : LIBVIRT;
  }

  /** The address of the provider that a manifest declares with this kind's key and that value. */
  public String address(String value) {
    return prefix + value;
  }

  public String valueIn(String address) {
    return address.substring(prefix.length());
  }
}
