// The URLs in the tests are made up, so Git must not look them up. The tests' own servers speak HTTP on loopback.
process.env.GIT_ALLOW_PROTOCOL = 'file:http';
