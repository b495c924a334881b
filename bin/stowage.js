#!/usr/bin/env node
const { readFileSync } = require('node:fs');
const { createRequire, wrap } = require('node:module');
const { dirname } = require('node:path');
const { setFlagsFromString } = require('node:v8');
const { Script } = require('node:vm');

// Parsing the bundle is half of the start, so the build keeps V8's result. Another version of Node parses it again.
const filename = require.resolve('../lib/cli.js');
const cachedData = readFileSync(`${filename}.cache`);
const script = new Script(wrap(readFileSync(filename, 'utf8')), { filename, cachedData });

// Node 20 optimizes a function so early that a review spends a quarter of its processor time on that, and ends before it pays.
if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=1500000');

const cli = { exports: {} };
script.runInThisContext()(cli.exports, createRequire(filename), cli, filename, dirname(filename));
cli.exports.main(process.argv.slice(2));
