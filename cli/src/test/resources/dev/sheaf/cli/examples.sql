-- What the examples in the documentation read, besides the TPC-H tables.
CREATE TABLE staff (id INT, manager INT);
INSERT INTO staff VALUES (1, NULL), (2, 1);
CREATE TABLE events (ts TIMESTAMPTZ, kind VARCHAR);
INSERT INTO events VALUES (now(), 'click');
