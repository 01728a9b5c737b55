package dev.drover.agent.host;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The few calls of the C library that Java has no way to make. They are mapped directly: a run
 * makes thousands, and through an interface each would go by reflection.
 */
final class Libc {
  static final int O_WRONLY = 01;
  static final int O_CREAT = 0100;
  static final int O_EXCL = 0200;
  static final int O_NOFOLLOW = Platform.isARM() || Platform.isPPC() ? 0100000 : 0400000;
  static final int O_CLOEXEC = 02000000;
  static final int O_PATH = 010000000;
  static final int AT_FDCWD = -100;
  static final short POLLPRI = 2;
  static final int ENOENT = 2;
  static final int ENOTDIR = 20;
  static final int SIGKILL = 9;
  static final int SIGTERM = 15;

  static {
    Native.register(
        Libc.class,
        NativeLibrary.getInstance("c", Map.of(Library.OPTION_STRING_ENCODING, "UTF-8")));
  }

  private Libc() {}

  /** C takes {@code mode} as a variable argument, which Linux passes like any other. */
  static native int openat(int directory, String name, int flags, int mode)
      throws LastErrorException;

  static native int mkdirat(int directory, String name, int mode) throws LastErrorException;

  static native int symlinkat(String target, int directory, String name) throws LastErrorException;

  static native NativeLong readlinkat(int directory, String name, byte[] target, NativeLong size);

  static native int close(int descriptor);

  static native int poll(byte[] descriptors, NativeLong count, int timeoutMillis);

  static native NativeLong listxattr(String path, byte[] names, NativeLong size);

  static native NativeLong getxattr(String path, String name, byte[] value, NativeLong size);

  static native int setxattr(String path, String name, byte[] value, NativeLong size, int flags);

  static native int removexattr(String path, String name);

  static native @Nullable Pointer getpwnam(String name);

  static native @Nullable Pointer getpwuid(int id);

  static native @Nullable Pointer getgrnam(String name);

  static native @Nullable Pointer getgrgid(int id);

  static native int geteuid();

  static native int kill(int process, int signal);

  static native String strerror(int error);
}
