// The Node host. It speaks the protocol in stress/run/protocol.py.
//
// Arguments: the script, the memory limit in MB, and the mode.
//
// The script is compiled once and called for each case, in the host's own context: in a new one,
// every use of a global such as `Math` would be many times slower than in a fresh process. A case
// is over when Node's event loop has nothing left to do, as a process would be.
"use strict";

const fs = require("fs");
const process = require("process");
const { setImmediate } = require("timers");
const vm = require("vm");

const { Case, installGlobals } = require("./case.cjs");
const { Meter } = require("./meter.cjs");
const { State } = require("./state.cjs");
const { Batch, Capture, Results, READY, SPENT, UNFIT, awaitBatch, reply } = require("./wire.cjs");

const RESULTS_BYTES = 1 << 25;
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

class Host {
  constructor(script, limitMb) {
    const text = fs.readFileSync(script, "utf8");
    this.script = script;
    this.main = vm.compileFunction(text, PARAMETERS, { filename: script });
    this.batch = new Batch();
    this.results = new Results();
    this.out = new Capture(1);
    this.err = new Capture(2);
    this.meter = new Meter(limitMb);
    this.current = null;
    installGlobals(this);
    this.state = new State(text);
  }

  serve() {
    // Unhandled rejections arrive here too.
    process.on("uncaughtException", (error) => this.current.crash(error));
    process.on("beforeExit", () => this.finishCase());
    this.nextBatch();
  }

  nextBatch() {
    reply(READY);
    if (!awaitBatch()) {
      process.exit(0);
    }
    this.batch.start();
    this.results.size = 0;
    this.nextCase();
  }

  nextCase() {
    const call = this.batch.nextCall();
    this.current = new Case(this, call);
    setImmediate(() => {
      this.meter.start();
      this.current.run();
    });
  }

  /** Called at the moment of the case's exit, so nothing that it does afterwards counts. */
  send(status) {
    const { batch, meter } = this;
    meter.stop();
    if (!meter.isInDoubt()) {
      const out = batch.outputName ? Capture.ofFile(batch.outputName) : this.out;
      this.results.send(status, meter.cpu, meter.peakMb, out, this.err, batch.outputLimit);
      if (out !== this.out) {
        out.close();
      }
    }
    if (meter.isCrowded()) {
      this.quit(SPENT);
    }
  }

  finishCase() {
    this.current.finish();
    if (!this.state.restore()) {
      this.quit(UNFIT);
    }
    this.out.clear();
    this.err.clear();
    if (this.batch.callsLeft && this.results.size <= RESULTS_BYTES && !this.batch.isStopped()) {
      this.nextCase();
    } else {
      this.nextBatch();
    }
  }

  /** The program has asked for what only a process of its own can give. */
  refuse() {
    this.quit(UNFIT);
  }

  quit(verdict) {
    reply(verdict);
    process.exit(0);
  }
}

new Host(process.argv[2], Number(process.argv[3])).serve();
