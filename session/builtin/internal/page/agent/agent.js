// What the host can ask of a document. The agent runs in an isolated world of each one.

import { aim, lift, reveal } from "./aim.js";
import { scanForCover, markPlaces } from "./cover.js";
import { closedShadows, Refusal } from "./dom.js";
import { copyText, editorText, pasteText, selectRange } from "./editors.js";
import { approachOption, chooseOption, chooseOptions, commit, field, pick, selectContents, settledChoice } from "./fields.js";
import { afterKey, focusOn } from "./focus.js";
import { view } from "./geometry.js";
import { takeOver } from "./handover.js";
import { drawImage, imageSource } from "./images.js";
import { box, firstMatch, inspect, isShown, readStorage, selectAll, timings, writeStorage } from "./inspect.js";
import { noteInternals } from "./internals.js";
import { endSearch, nativeControls, noteListeners, takeScopes } from "./listeners.js";
import { resetNames } from "./names.js";
import { reportPasswords } from "./passwords.js";
import { pdfFile } from "./pdf.js";
import { pathOf, pointIn } from "./pointing.js";
import { pressCheck, settledVerdict } from "./press.js";
import { idOfRef, refs, resumeRefs, StaleRef } from "./refs.js";
import { hiddenByScroller, scrollOn, unclippedPart } from "./scroll.js";
import { listFrames, patch, tree } from "./tree.js";
import { enterField, offerKey, refocusField, selectToEnd, swapText, wasKeyTaken } from "./typing.js";
import { afterFramesPlaced, afterPaint, afterQueuedTasks, afterScroll, drawnView } from "./waiting.js";
import { observeChanges, observeRoot, stopObserving } from "./watch.js";

/** @param {string} secret Known to every agent of this tab, and to no page. */
export function createAgent(secret) {
  takeOver(secret);
  reportPasswords();
  /** @type {Record<string, (...args: never[]) => unknown>} */
  const commands = {
    ...{ tree, patch, idOfRef, noteInternals, pdfFile, frames: listFrames },
    ...{ aim, pointIn, pathOf, lift, reveal, view, drawnView, afterPaint, afterFramesPlaced, afterScroll },
    ...{ field, selectContents, commit, pick, approachOption, chooseOption, settledChoice },
    ...{ focusOn, afterKey, editorText, selectRange, copyText, pasteText, chooseOptions },
    ...{ enterField, refocusField, selectToEnd, swapText, offerKey, wasKeyTaken },
    ...{ scrollOn, hiddenByScroller, unclippedPart, drawImage, imageSource, scanForCover, markPlaces },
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
    ...{ afterQueuedTasks, observeChanges, stopObserving, pressCheck, settledVerdict },
    node: (/** @type {number} */ ref) => refs.elements.get(ref)?.deref(),
    ...{ takeScopes, nativeControls, noteListeners, endSearch },
    takeSuspects: () => closedShadows.suspects.splice(0),
    /** @param {ShadowRoot[]} roots */
    addRoots(roots) {
      for (const root of roots) {
        closedShadows.roots.set(root.host, root);
        observeRoot(root);
      }
    },
  };
}
