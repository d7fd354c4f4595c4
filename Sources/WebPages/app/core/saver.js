import { pause } from './dom.js';
import { beforeLock } from './guard.js';

/** Saves as the user goes: at once, then at most a few times a second, and before a lock. */
export class Saver {
  /** @param {() => Promise<unknown>} save Sends whatever has changed. */
  constructor(save) {
    this.save = save;
    this.isDirty = false;
    this.isWaiting = false;
    /** @type {Promise<unknown>} */
    this.last = Promise.resolve();
    this.forget = beforeLock(() => this.flush());
  }

  /** Says that something has changed. */
  async note() {
    this.isDirty = true;
    if (this.isWaiting) return;
    this.isWaiting = true;
    try {
      while (this.isDirty) await Promise.all([this.flush(), pause(250)]);
    } finally {
      this.isWaiting = false;
    }
  }

  /** Resolves once all that was noted is saved. What fails is tried again by the next call. */
  flush() {
    this.last = this.last.catch(() => {}).then(async () => {
      if (!this.isDirty) return;
      this.isDirty = false;
      await this.save().catch((error) => {
        this.isDirty = true;
        throw error;
      });
    });
    return this.last;
  }

  async finish() {
    await this.flush();
    this.forget();
  }
}
