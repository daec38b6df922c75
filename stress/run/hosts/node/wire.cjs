// The host's files and pipes. Node cannot seek, so a file is always used at a stated position.
"use strict";

const { Buffer } = require("buffer");
const fs = require("fs");
const { performance } = require("perf_hooks");

const [COMMANDS, REPLIES, BATCH, RESULTS] = [3, 4, 5, 6];
const [READY, SPENT, UNFIT] = ["R", "S", "U"];
const EXCERPT_BYTES = 1 << 16;
const BUFFER_BYTES = 1 << 16;
const RESULT_HEAD_BYTES = 32;
const STOP_CHECK_MS = 0.5;

const oneByte = Buffer.alloc(1);

function awaitBatch() {
  return fs.readSync(COMMANDS, oneByte, 0, 1, null) === 1;
}

function reply(verdict) {
  fs.writeSync(REPLIES, verdict);
}

function writeAt(descriptor, bytes, length, position) {
  for (let done = 0; done < length; ) {
    done += fs.writeSync(descriptor, bytes, done, length - done, position + done);
  }
}

class Batch {
  #buffer = Buffer.alloc(BUFFER_BYTES);
  #start = 0; // of the part of the file that the buffer holds
  #end = 0;
  #position = 0;
  #lastStopCheck = 0;

  start() {
    this.#start = this.#end = this.#position = 0;
    this.#number();
    this.callsLeft = this.#number();
    this.outputLimit = this.#number() + this.#number() * 2 ** 32;
    this.outputName = this.#blob().toString();
  }

  nextCall() {
    this.callsLeft--;
    const argumentCount = this.#number();
    const fileCount = this.#number();
    const call = { stdin: this.#blob(), args: [], files: [] };
    while (call.args.length < argumentCount) {
      call.args.push(this.#blob().toString());
    }
    while (call.files.length < fileCount) {
      call.files.push({ name: this.#blob().toString(), content: this.#blob() });
    }
    return call;
  }

  isStopped() {
    const now = performance.now();
    if (now - this.#lastStopCheck < STOP_CHECK_MS) {
      return false;
    }
    this.#lastStopCheck = now;
    fs.readSync(BATCH, oneByte, 0, 1, 0);
    return oneByte[0] === 0;
  }

  #number() {
    return this.#buffer.readUInt32LE(this.#take(4));
  }

  #blob() {
    const size = this.#number();
    const bytes = Buffer.allocUnsafe(size);
    if (size <= BUFFER_BYTES) {
      const at = this.#take(size);
      this.#buffer.copy(bytes, 0, at, at + size);
    } else {
      this.#position += fs.readSync(BATCH, bytes, 0, size, this.#position);
    }
    return bytes;
  }

  /** Returns where the next `size` bytes are in the buffer. */
  #take(size) {
    if (this.#position + size > this.#end) {
      this.#start = this.#position;
      this.#end = this.#start + fs.readSync(BATCH, this.#buffer, 0, BUFFER_BYTES, this.#start);
    }
    this.#position += size;
    return this.#position - size - this.#start;
  }
}

/** One stream's output: in memory while small, then in the file that the supervisor watches. */
class Capture {
  #descriptor;
  #pending;
  #pendingSize = 0;
  #fileSize = 0;

  constructor(descriptor, capacity = BUFFER_BYTES) {
    this.#descriptor = descriptor;
    this.#pending = Buffer.alloc(capacity);
  }

  static ofFile(name) {
    const isFile = fs.statSync(name, { throwIfNoEntry: false })?.isFile();
    const capture = new Capture(fs.openSync(isFile ? name : "/dev/null", "r"), 0);
    capture.#fileSize = fs.fstatSync(capture.#descriptor).size;
    return capture;
  }

  get size() {
    return this.#fileSize + this.#pendingSize;
  }

  /** Takes a string or bytes. */
  write(data) {
    const isText = typeof data === "string";
    const most = isText ? 3 * data.length : data.length;
    if (this.#pendingSize + most > BUFFER_BYTES) {
      this.#spill();
    }
    if (most > BUFFER_BYTES) {
      const bytes = isText ? Buffer.from(data) : data;
      writeAt(this.#descriptor, bytes, bytes.length, this.#fileSize);
      this.#fileSize += bytes.length;
    } else if (isText) {
      this.#pendingSize += this.#pending.write(data, this.#pendingSize);
    } else {
      this.#pending.set(data, this.#pendingSize);
      this.#pendingSize += data.length;
    }
  }

  read(position, target, start, length) {
    if (this.#fileSize) {
      this.#spill();
      fs.readSync(this.#descriptor, target, start, length, position);
    } else {
      this.#pending.copy(target, start, position, position + length);
    }
  }

  clear() {
    if (this.#fileSize) {
      fs.ftruncateSync(this.#descriptor, 0);
    }
    this.#fileSize = this.#pendingSize = 0;
  }

  close() {
    fs.closeSync(this.#descriptor);
  }

  #spill() {
    writeAt(this.#descriptor, this.#pending, this.#pendingSize, this.#fileSize);
    this.#fileSize += this.#pendingSize;
    this.#pendingSize = 0;
  }
}

/** Appends results; a small one takes a single write. */
class Results {
  #buffer = Buffer.alloc(BUFFER_BYTES);
  #filled = 0;
  size = 0;

  send(status, cpu, peakMb, out, err, limit) {
    const flooded = out.size > limit || err.size > limit;
    const outSent = flooded ? Math.min(out.size, EXCERPT_BYTES) : out.size;
    const errSent = Math.min(err.size, EXCERPT_BYTES);
    this.#buffer.writeInt32LE(status & 0xff, 0);
    this.#buffer.writeUInt32LE(flooded ? 1 : 0, 4);
    this.#buffer.writeUInt32LE(outSent, 8);
    this.#buffer.writeUInt32LE(errSent, 12);
    this.#buffer.writeDoubleLE(cpu, 16);
    this.#buffer.writeDoubleLE(peakMb, 24);
    this.#filled = RESULT_HEAD_BYTES;
    this.#append(out, 0, outSent);
    this.#append(err, err.size - errSent, errSent);
    this.#flush();
  }

  #append(stream, start, length) {
    for (let done = 0; done < length; ) {
      if (this.#filled === BUFFER_BYTES) {
        this.#flush();
      }
      const piece = Math.min(length - done, BUFFER_BYTES - this.#filled);
      stream.read(start + done, this.#buffer, this.#filled, piece);
      this.#filled += piece;
      done += piece;
    }
  }

  #flush() {
    writeAt(RESULTS, this.#buffer, this.#filled, this.size);
    this.size += this.#filled;
    this.#filled = 0;
  }
}

module.exports = { Batch, Capture, Results, READY, SPENT, UNFIT, awaitBatch, reply, writeAt };
