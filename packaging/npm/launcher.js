#!/usr/bin/env node
// Starts the native binary of this platform's package. The environment is part
// of every cache key, so it is passed on untouched.
"use strict";

const { spawn } = require("node:child_process");

const EXIT_SETUP = 2;
const EXIT_INFRASTRUCTURE = 3;

// Node's own code for a crash is 1, which would tell an agent to edit the code.
function refuse(message) {
  console.error(`hyperfixer: ${message}`);
  process.exit(EXIT_SETUP);
}

function findBinary() {
  const name = `hyperfixer-go-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/hyperfixer${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    refuse(
      `the package ${name}, which holds the binary for this platform, is not installed. ` +
        "Install its tarball beside hyperfixer-go, and do not omit optional dependencies.",
    );
  }
}

function launch(binary) {
  const cannotStart = (error) => refuse(`cannot start ${binary}: ${error.code}`);
  let child;
  // On Windows the console tells the binary itself, and kill() would leave it no time to stop its gates.
  const forward = (signal) => process.platform === "win32" || child.kill(signal);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) process.on(signal, forward);
  try {
    child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
  } catch (error) {
    cannotStart(error);
  }
  child.on("error", cannotStart);
  child.on("exit", (code, fatalSignal) => {
    process.exitCode = code ?? EXIT_INFRASTRUCTURE;
    for (const signal of signals) process.off(signal, forward);
    if (fatalSignal) process.kill(process.pid, fatalSignal);
  });
}

launch(findBinary());
