package dev.drover.agent.handler.account;

import com.google.protobuf.ByteString;
import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Survey;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.agent.handler.account.LocalAccounts.User;
import dev.drover.agent.handler.software.Distribution;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.common.Failure;
import dev.drover.proto.Presence;
import dev.drover.proto.UserResource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Users, with their memberships, sudo rule and ssh keys. */
public final class UserHandler implements Handler<UserResource, UserHandler.Observed, UserAspect> {
  private static final Pattern ONE_COLUMN = Pattern.compile("[^:\\s]*");
  private static final String PASSWORD_HASH = "password_hash";
  private static final Value MEMBER = Value.of("group", "member");

  /** What the machine has of one user. */
  public static final class Observed {
    private final LocalAccounts accounts;
    private final Value sudoRule;
    private final KeyFile keyFile;

    /** For each group that may be missing only until a reboot, why. */
    private final Map<String, String> stagedGroups;

    private Observed(
        LocalAccounts accounts, Value sudoRule, KeyFile keyFile, Map<String, String> stagedGroups) {
      this.accounts = accounts;
      this.sudoRule = sudoRule;
      this.keyFile = keyFile;
      this.stagedGroups = stagedGroups;
    }
  }

  private final Host host;
  private final Survey<LocalAccounts> accounts;
  private final AccountTools tools;

  public UserHandler(Host host) {
    this.host = host;
    this.accounts = new Survey<>(host, () -> new LocalAccounts(host::readText));
    this.tools = new AccountTools(host, accounts);
  }

  @Override
  public Observed observe(UserResource user) {
    String name = LocalAccounts.requireName(user.getName());
    Optional<String> home =
        accounts.get().user(name).map(found -> user.hasHome() ? user.getHome() : found.home());
    return new Observed(
        accounts.get(),
        SudoRule.observe(host, name),
        home.isPresent() && user.getSshKeysCount() > 0
            ? KeyFile.observe(host, home.get())
            : KeyFile.NONE,
        stagedGroups(user));
  }

  @Override
  public List<Setting<UserAspect>> plan(UserResource user, Observed observed) {
    String name = user.getName();
    Optional<User> account = observed.accounts.user(name);
    Value actual = account.map(AccountTools::describe).orElse(Value.ABSENT);
    if (user.getState() == Presence.PRESENCE_ABSENT) {
      // A rule that stayed would make root of the next user with this name.
      return List.of(
          Setting.of(UserAspect.SUDO, SudoRule.path(name), observed.sudoRule, Value.ABSENT)
              .forgotten(),
          Setting.of(UserAspect.ACCOUNT, actual, Value.ABSENT).forgotten());
    }
    List<Setting<UserAspect>> settings = new ArrayList<>();
    settings.add(
        Setting.of(UserAspect.ACCOUNT, actual, AccountTools.describe(user))
            .released("the user stays"));
    if (user.hasPasswordHash()) {
      settings.add(password(user, observed.accounts));
    }
    if (user.hasSudo()) {
      settings.add(
          Setting.of(
              UserAspect.SUDO,
              SudoRule.path(name),
              observed.sudoRule,
              SudoRule.wanted(name, user.getSudo())));
    }
    user.getGroupsList().stream()
        .distinct()
        .forEach(group -> settings.add(membership(account, group, observed)));
    // Last, as the user can make these fail, and must not thereby hold up the others.
    settings.addAll(KeySettings.of(user, observed.keyFile));
    return settings;
  }

  @Override
  public void apply(Work<UserResource, Observed, UserAspect> work) {
    String name = work.resource().getName();
    for (Change<UserAspect> change : work.changes()) {
      switch (change.aspect()) {
        case ACCOUNT -> tools.changeUser(work.resource(), change);
        case PASSWORD -> setPassword(name, change.after().get(PASSWORD_HASH));
        case SUDO -> SudoRule.apply(host, name, change);
        case MEMBERSHIP -> tools.setMember(name, change.item(), !change.after().isAbsent());
        case KEY_PATH, KEY_PATH_MODE, KEY -> {
          User user = accounts.get().user(name).orElseThrow();
          KeySettings.apply(host, user, change);
        }
      }
    }
  }

  private Map<String, String> stagedGroups(UserResource user) {
    Map<String, String> reasons = new HashMap<>();
    for (String group : user.getGroupsList()) {
      if (accounts.get().group(group).isEmpty() && host.accounts().groupId(group).isEmpty()) {
        Distribution.stagedPackages(host).ifPresent(reason -> reasons.put(group, reason));
      }
    }
    return reasons;
  }

  private static Setting<UserAspect> password(UserResource user, LocalAccounts accounts) {
    // A hash that was read from a file usually brings a line break along.
    String hash = user.getPasswordHash().strip();
    if (hash.isEmpty() || !ONE_COLUMN.matcher(hash).matches()) {
      throw new Failure(
          "`password_hash` is not a crypt(3) hash",
          "make one with `openssl passwd -6`, or give `*` for no password login");
    }
    Value actual = Value.of(PASSWORD_HASH, accounts.passwordHash(user.getName()));
    return Setting.of(UserAspect.PASSWORD, actual, Value.of(PASSWORD_HASH, hash))
        .secret()
        .forgotten();
  }

  private static Setting<UserAspect> membership(
      Optional<User> user, String group, Observed observed) {
    boolean member =
        observed
            .accounts
            .group(LocalAccounts.requireName(group))
            .flatMap(found -> user.filter(found::has))
            .isPresent();
    Setting<UserAspect> setting =
        Setting.of(UserAspect.MEMBERSHIP, group, member ? MEMBER : Value.ABSENT, MEMBER);
    return Optional.ofNullable(observed.stagedGroups.get(group))
        .map(setting::deferred)
        .orElse(setting);
  }

  /** The hash goes in on standard input, as anyone can read a process's arguments. */
  private void setPassword(String user, String hash) {
    ByteString entry = ByteString.copyFromUtf8(user + ":" + hash + "\n");
    host.run(Command.change("chpasswd", "--encrypted").withInput(entry))
        .orFail("check /etc/shadow with `pwck -r`");
  }
}
