// What the shared objects of a Node process were like, so that a call's changes to them can be undone.

"use strict";

const { ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty, getPrototypeOf, isExtensible } = Reflect;
const { is } = Object;

/** What Node itself changes as it works. */
const VOLATILE = new Set(["_events", "_eventsCount", "_exiting", "_cache", "mainModule", "moduleLoadList", "lastIndex"]);
/** Large, and of no use to change. */
const SKIPPED = new Set(["config", "constants", "errno", "versions", "_stdout", "_stderr", "_times"]);

// `restore` runs while the bot's changes to arrays and iterators are still in place, so it uses none of their methods.
class Snapshot {
  #seen = new WeakSet();
  #objects = [];
  #streams = [];

  /** Notes `object`, and the objects, classes and prototypes that it holds. */
  watch(object, isIgnored = () => false) {
    if (Object(object) !== object || this.#seen.has(object)) return;
    this.#seen.add(object);
    const keys = ownKeys(object).filter((key) => !VOLATILE.has(key) && !isIgnored(key));
    const properties = keys.map((key) => ({ __proto__: null, ...getOwnPropertyDescriptor(object, key) }));
    const known = { __proto__: null };
    for (const key of [...ownKeys(object), ...VOLATILE]) known[key] = true;
    const [parent, wasOpen] = [getPrototypeOf(object), isExtensible(object)];
    this.#objects.push({ object, keys, properties, known, parent, wasOpen });
    this.watch(parent);
    keys.forEach((key, at) => {
      const { value } = properties[at];
      const isMethod = typeof value === "function" && !/^[A-Z]/.test(value.name);
      if (typeof key === "string" && !isMethod && !SKIPPED.has(key)) this.watch(value);
    });
  }

  /** Notes only the methods of `stream`, whose other properties change with use. */
  watchMethods(stream) {
    const methods = { __proto__: null };
    for (const key of ownKeys(stream)) methods[key] = getOwnPropertyDescriptor(stream, key).value;
    this.#streams.push({ stream, methods });
  }

  /** False if something could not be put back. */
  restore() {
    let isWhole = true;
    for (let nth = 0; nth < this.#objects.length; nth++) {
      const { object, keys, properties, known, parent, wasOpen } = this.#objects[nth];
      isWhole &&= getPrototypeOf(object) === parent && isExtensible(object) === wasOpen;
      const present = ownKeys(object);
      for (let at = 0; at < present.length; at++) {
        if (!known[present[at]]) isWhole = deleteProperty(object, present[at]) && isWhole;
      }
      for (let at = 0; at < keys.length; at++) {
        const found = getOwnPropertyDescriptor(object, keys[at]);
        const was = properties[at];
        const isSame = found && is(found.value, was.value) && found.get === was.get && found.writable === was.writable;
        if (!isSame) isWhole = defineProperty(object, keys[at], was) && isWhole;
      }
    }
    for (const { stream, methods } of this.#streams) {
      for (const key of ownKeys(stream)) {
        if (typeof getOwnPropertyDescriptor(stream, key).value !== "function") continue;
        if (key in methods) stream[key] = methods[key];
        else delete stream[key];
      }
    }
    return isWhole;
  }
}

module.exports = { Snapshot };
