-- The hash of the target's state. A row that has one holds its target deflated.
ALTER TABLE targets ADD COLUMN sealed_state_sha256 BYTEA;

-- The hash of the state that the node holds.
ALTER TABLE nodes ADD COLUMN sealed_held_sha256 BYTEA;
