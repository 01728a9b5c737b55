package dev.drover.controller.ansible.source;

/** The operating systems that a playbook may know, and that no agent runs on. */
public final class Systems {
  /** A pattern for what Ansible's facts call them. Alpine has neither glibc nor systemd. */
  public static final String OTHERS =
      "(?i:Windows|Win32NT|Darwin|MacOSX|(?:Free|Open|Net)BSD|DragonFly|Solaris|SunOS|SmartOS|AIX|Alpine)";

  private Systems() {}
}
