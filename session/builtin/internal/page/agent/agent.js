// What the host can ask of a document.

/** Resolves after the tasks that the page has queued. Its timers never fire if its scripts are turned off. */
function afterQueuedTasks() {
  return matchMedia("(scripting: none)").matches ? undefined : new Promise((resolve) => setTimeout(resolve));
}

/** @param {string} secret Known to every agent of this tab, and to no page. */
function createAgent(secret) {
  takeOver(secret);
  /** @type {Record<string, (...args: never[]) => unknown>} */
  const commands = {
    ...{ tree, noteInternals, frames: listFrames },
    ...{ aim, lift, reveal, view, drawnView, afterPaint, afterFramesPlaced, afterScroll },
    ...{ field, selectContents, commit, pick, approachOption, chooseOption },
    ...{ focusOn, afterKey, editorText, selectRange, copyText, pasteText, chooseOptions },
    ...{ scrollOn, hiddenByScroller, drawImage },
    ...{ box, firstMatch, selectAll, inspect, isShown, readStorage, timings, writeStorage },
  };
  return {
    /** @param {{command: string, args: never[], knownRef: number, nextRef: number}} request */
    async run({ command, args, knownRef, nextRef }) {
      resumeRefs(knownRef, nextRef);
      resetNames();
      try {
        const value = await commands[command](...args);
        return { nextRef: refs.next, value };
      } catch (error) {
        if (error instanceof StaleRef) return { nextRef: refs.next, staleRef: error.ref };
        if (error instanceof Refusal) return { nextRef: refs.next, refusal: error.message };
        throw error;
      }
    },
    ...{ afterQueuedTasks, observeChanges, stopObserving, pressVerdict, settledVerdict },
    node: (/** @type {number} */ ref) => refs.elements.get(ref)?.deref(),
    addListening: (/** @type {Node[]} */ nodes) => nodes.forEach((node) => listening.add(node)),
    takeSuspects: () => closedShadows.suspects.splice(0),
    /** @param {ShadowRoot[]} roots */
    addRoots(roots) {
      for (const root of roots) {
        closedShadows.roots.set(root.host, root);
        observeTree(root);
      }
    },
  };
}
