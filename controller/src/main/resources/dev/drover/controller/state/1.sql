-- A column named sealed_* is encrypted under the state's key. Times are epoch milliseconds.

CREATE TABLE site (
  name TEXT PRIMARY KEY,
  sealed_authority BYTEA NOT NULL
);

CREATE TABLE nodes (
  name TEXT PRIMARY KEY,
  -- The one key that may speak as this node; null before enrolment and after revocation.
  public_key BYTEA,
  -- SHA-256 of the one join certificate that is live, and whether it was traded for public_key.
  join_sha256 BYTEA,
  join_traded INTEGER NOT NULL DEFAULT 0,
  -- The newest revision when it enrolled. Targets up to that were made for another machine.
  enrolled_after BIGINT NOT NULL DEFAULT 0,
  endpoint TEXT,
  -- The ssh host through which the endpoint is reached; empty if there is none.
  jump TEXT NOT NULL DEFAULT '',
  sealed_facts BYTEA,
  seen BIGINT,
  -- A digest of the boot, the state and the reasons that its last reboot did not cure.
  futile_reboot BYTEA,
  -- The revision that the node holds, and what else it said of itself at the time `heard`.
  held BIGINT NOT NULL DEFAULT 0,
  held_id TEXT NOT NULL DEFAULT '',
  sealed_standing BYTEA,
  heard BIGINT,
  -- How many drifted resources it has ever put right.
  repairs BIGINT NOT NULL DEFAULT 0,
  -- The hash of the state that the node holds.
  sealed_held_sha256 BYTEA
);

CREATE TABLE revisions (
  number BIGINT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  created BIGINT NOT NULL,
  author TEXT NOT NULL,
  sealed_command BYTEA NOT NULL,
  -- Null once the revision has expired. Its row stays, so that its id is still known as ours.
  sealed_inputs BYTEA
);

-- A node has a row only for the revisions that changed its target.
CREATE TABLE targets (
  node TEXT NOT NULL,
  revision BIGINT NOT NULL,
  -- Deflated.
  sealed_target BYTEA NOT NULL,
  sealed_state_sha256 BYTEA NOT NULL,
  PRIMARY KEY (node, revision)
);

CREATE INDEX targets_by_revision ON targets (revision, node);

-- The latest commands of `drover exec`.
CREATE TABLE execs (
  id TEXT PRIMARY KEY,
  started BIGINT NOT NULL,
  sealed_record BYTEA NOT NULL
);

CREATE TABLE reports (
  node TEXT NOT NULL,
  run_id TEXT NOT NULL,
  -- The order in which the controller got them, as a node's clock may be wrong.
  sequence BIGINT NOT NULL,
  -- These repeat parts of the report, so that the status and the plots need not open it.
  revision BIGINT NOT NULL,
  started BIGINT NOT NULL,
  duration BIGINT NOT NULL,
  drift INTEGER NOT NULL,
  intended INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  sealed_gist BYTEA NOT NULL,
  sealed_report BYTEA NOT NULL,
  PRIMARY KEY (node, run_id)
);

CREATE INDEX reports_in_order ON reports (node, sequence);

CREATE INDEX reports_in_time ON reports (started, duration, drift, intended, failed);

-- At most one row: what the last applied manifest says to a controller that reads none.
CREATE TABLE settings (
  only_row INTEGER PRIMARY KEY,
  sealed_settings BYTEA NOT NULL
);

-- The trouble that each webhook has been told of. Its URL is a secret, so it is hashed.
CREATE TABLE alerts (
  url_sha256 BYTEA NOT NULL,
  node TEXT NOT NULL,
  trouble TEXT NOT NULL,
  PRIMARY KEY (url_sha256, node)
);

CREATE TABLE chunks (
  sha256 BYTEA PRIMARY KEY,
  sealed_data BYTEA NOT NULL
);

CREATE TABLE secrets (
  name TEXT PRIMARY KEY,
  sealed_value BYTEA NOT NULL
);

-- The URL is hashed, as it may carry a token.
CREATE TABLE pins (
  url_sha256 BYTEA PRIMARY KEY,
  checksum TEXT NOT NULL
);

-- Where the site may have machines, so that the last one to leave the manifest is still found.
CREATE TABLE providers (
  address TEXT PRIMARY KEY
);

CREATE TABLE clusters (
  name TEXT PRIMARY KEY,
  sealed_record BYTEA NOT NULL
);

CREATE TABLE rollouts (
  number BIGINT PRIMARY KEY,
  sealed_record BYTEA NOT NULL
);

-- Nodes that a rollout was to change, and that still have their old target.
CREATE TABLE held_back (
  node TEXT PRIMARY KEY
);

-- Who may command a server from elsewhere, and with which one key.
CREATE TABLE operators (
  name TEXT PRIMARY KEY,
  public_key BYTEA NOT NULL,
  read_only INTEGER NOT NULL,
  expires BIGINT NOT NULL
);

-- At most one row: the last commit of a branch that a server follows.
CREATE TABLE followed (
  only_row INTEGER PRIMARY KEY,
  sealed_commit BYTEA NOT NULL
);

-- Each machine that is installed over the network, from its arming on.
CREATE TABLE installs (
  node TEXT PRIMARY KEY,
  mac TEXT NOT NULL UNIQUE,
  -- The join certificate in its seed. Nothing is served once that is no longer the node's live one.
  join_sha256 BYTEA,
  -- The address that fetched the seed; empty for a machine that was adopted.
  taken_by TEXT,
  -- The first key that asked to enrol, which is the one that an approval is for.
  applicant BYTEA,
  approved INTEGER NOT NULL,
  sealed_offer BYTEA NOT NULL
);

-- The latest machines that asked to boot, and are no node's.
CREATE TABLE strangers (
  mac TEXT PRIMARY KEY,
  address TEXT NOT NULL,
  seen BIGINT NOT NULL
);
