// Scripts that run in each frame of a tab, with no debugger. Each is sent there alone, and can use nothing else here.

/**
 * @template {unknown[]} Args
 * @param {number} tabId
 * @param {(...args: Args) => unknown} func
 * @param {Args} args
 */
function inFrames(tabId, func, ...args) {
  return chrome.scripting.executeScript({ target: { tabId, allFrames: true }, func, args, injectImmediately: true });
}

/**
 * While another extension has a frame in a tab, as a password manager does beside a field, the browser
 * lets no debugger attach.
 */
function blankExtensionFrames() {
  let blanked = 0;
  /** @param {Document | ShadowRoot} root */
  function search(root) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) search(shadow);
      if (element instanceof HTMLIFrameElement && element.src.startsWith("chrome-extension:")) {
        element.src = "about:blank";
        blanked++;
      }
    }
  }
  search(document);
  return blanked;
}

/**
 * Counts the places where the frame shows a text, and returns what stands around the first.
 * @param {string} wanted
 */
function findText(wanted) {
  const reach = 10_000;
  let text = document.body?.innerText ?? "";
  /** @param {Document | ShadowRoot} root */
  function addShadows(root) {
    for (const { shadowRoot } of root.querySelectorAll("*")) {
      if (!shadowRoot) continue;
      for (const child of shadowRoot.children) {
        if (child instanceof HTMLElement && child.checkVisibility()) text += "\n" + child.innerText;
      }
      addShadows(shadowRoot);
    }
  }
  addShadows(document);
  const matches = [...text.matchAll(new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "\\s+"), "giu"))];
  const at = matches[0]?.index ?? 0;
  return {
    addresses: [location.href, origin, ...location.ancestorOrigins].filter((address) => address !== "null"),
    count: matches.length,
    around: matches.length ? text.slice(Math.max(0, at - reach), at + reach) : "",
  };
}

/** Tells whether the frame plays or shows a live stream, and whether it could have begun a capture that it does not show. */
async function captureSigns() {
  /**
   * @param {Document | ShadowRoot} root
   * @returns {boolean}
   */
  function plays(root) {
    return [...root.querySelectorAll("*")].some((element) => {
      if (!(element instanceof HTMLMediaElement)) return !!element.shadowRoot && plays(element.shadowRoot);
      // A silent clip in a loop is a page's decoration.
      const decorates = element.loop && element.muted;
      return element.srcObject instanceof MediaStream ? element.srcObject.active : !element.paused && !element.ended && !decorates;
    });
  }
  // Devices have names only for a page that may use them. Sharing the screen takes a click, and no lasting permission.
  const devices = (await navigator.mediaDevices?.enumerateDevices().catch(() => [])) ?? [];
  return {
    plays: plays(document),
    allowed: devices.some((device) => device.kind !== "audiooutput" && device.label !== ""),
    touched: isSecureContext && navigator.userActivation.hasBeenActive,
  };
}

/** Reports whether a field has been changed, or the page itself objects to being left. */
function holdsWork() {
  // The browser's viewer keeps a PDF's fields and notes where no extension can look.
  if (document.contentType === "application/pdf" || document.querySelector(":is(embed, object)[type='application/pdf']")) return true;
  const touched = navigator.userActivation.hasBeenActive;
  /** @param {Element} element */
  function changed(element) {
    if (element instanceof HTMLSelectElement) return element.matches(":user-valid, :user-invalid");
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      if (/^(hidden|search|submit|button|reset|image)$/.test(element.type) || element.readOnly || element.matches(":autofill")) return false;
      // Frameworks keep a field's default in step with its value, so a person's edit must show in other ways too.
      const edited = element.matches(":user-valid, :user-invalid") || (touched && element.matches(":focus"));
      if (element instanceof HTMLInputElement && /^(checkbox|radio|range|color)$/.test(element.type)) return edited && !!element.form;
      const differs = edited || (element.value !== element.defaultValue && element.checkVisibility());
      return element.value !== "" && differs;
    }
    if (!touched || !(element instanceof HTMLElement)) return false;
    return element.contentEditable === "true" && element.innerText.trim() !== "";
  }
  /**
   * @param {Document | ShadowRoot} root
   * @returns {boolean}
   */
  function search(root) {
    return [...root.querySelectorAll("*")].some((element) => changed(element) || (!!element.shadowRoot && search(element.shadowRoot)));
  }
  if (search(document)) return true;
  // A page must expect this event without leaving, since a person may always choose to stay.
  const leaving = document.createEvent("BeforeUnloadEvent");
  leaving.initEvent("beforeunload", false, true);
  return !dispatchEvent(leaving) || !!leaving.returnValue;
}

/** Tells the worker what each field holds after a key, until the worker no longer wants to know. */
function reportTyping() {
  Reflect.get(globalThis, "stopReporting")?.abort();
  const stop = new AbortController();
  Reflect.set(globalThis, "stopReporting", stop);
  const page = Math.random().toString(36);
  /** @type {Map<Element, string>} */
  const texts = new Map();
  /**
   * @param {string} field
   * @param {string} value
   * @param {boolean} password
   */
  const report = async (field, value, password) => (await chrome.runtime.sendMessage({ field: page + field, value, password })) || stop.abort();
  /** @param {Event} event */
  function typed({ target }) {
    let field = target;
    for (let inner; field instanceof HTMLElement && (inner = chrome.dom.openOrClosedShadowRoot(field)?.activeElement); ) field = inner;
    const isBox = field instanceof HTMLTextAreaElement || (field instanceof HTMLInputElement && !/^(checkbox|radio|file|range|color)$/.test(field.type));
    if (!(field instanceof HTMLElement) || !(isBox || field.isContentEditable)) return;
    const text = isBox ? String(Reflect.get(field, "value")) : field.innerText;
    texts.set(field, text);
    void report(`${[...texts.keys()].indexOf(field)}`, text, Reflect.get(field, "type") === "password");
    // A code is often typed into a row of boxes.
    if (text.length <= 2) void report("boxes", [...texts.values()].filter((part) => part.length <= 2).join(""), false);
  }
  // A page may rewrite the text as it comes, as a mask does, so it is read again once that is over.
  for (const type of ["input", "keyup", "change"]) {
    addEventListener(type, (event) => (type === "input" || texts.has(/** @type {Element} */ (event.target))) && typed(event), { capture: true, signal: stop.signal });
  }
}
