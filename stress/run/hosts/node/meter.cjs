// Measures a case, so that neither the host's compilers nor earlier cases are held against it.
"use strict";

const { performance } = require("perf_hooks");
const { resourceUsage } = require("process");

const BRIEF_MS = 1; // too brief to matter to any limit, or to touch much memory
const HOST_MB = 12; // about what a host needs beyond a fresh process
const CROWDED_SHARE = 0.8;

class Meter {
  #limitMb;
  #cases = 0;
  #started = 0;
  #lastLook = -Infinity;
  #cpuAtLastLook = 0;
  cpu = 0;
  peakMb = 0;

  constructor(limitMb) {
    this.#limitMb = limitMb;
  }

  start() {
    this.#cases++;
    this.#started = performance.now();
    if (this.#started - this.#lastLook > BRIEF_MS) {
      this.#look();
    }
  }

  /** The clock overstates on a busy machine, and CPU time beside V8's other threads. */
  stop() {
    let spent = performance.now() - this.#started;
    if (spent > BRIEF_MS) {
      const before = this.#cpuAtLastLook;
      this.#look();
      spent = Math.min(spent, this.#cpuAtLastLook - before);
    }
    this.cpu = spent / 1000;
  }

  /** The peak never falls, so a host that has come near the limit is of no more use. */
  isCrowded() {
    return this.peakMb > this.#limitMb * CROWDED_SHARE;
  }

  /** Whether the limit may have been exceeded only because of what earlier cases left. */
  isInDoubt() {
    return this.peakMb > this.#limitMb && this.#cases > 1;
  }

  #look() {
    const usage = resourceUsage();
    this.#cpuAtLastLook = (usage.userCPUTime + usage.systemCPUTime) / 1000;
    this.peakMb = usage.maxRSS / 1024 - HOST_MB;
    this.#lastLook = performance.now();
  }
}

module.exports = { Meter };
