#!/usr/bin/env node
// PLACEHOLDER
process.exitCode = 2;
