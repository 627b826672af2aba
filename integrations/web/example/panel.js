// The page's controls, and its progress bar.

/** @type {(id: string) => HTMLInputElement} */
export const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} text
 * @param {number} [share] Unknown if it is left out.
 */
export function showProgress(text, share) {
  if (document.body.dataset.state === 'failed') return;
  const bar = /** @type {HTMLProgressElement} */ (document.querySelector('progress'));
  if (share === undefined) bar.removeAttribute('value');
  else bar.value = share;
  element('status').textContent = text;
}

/**
 * Calls `listener` now, and at each change.
 *
 * @param {HTMLInputElement} input
 * @param {(input: HTMLInputElement) => void} listener
 */
export function follow(input, listener) {
  input.addEventListener('input', () => listener(input));
  listener(input);
}

/** @param {string} name */
export function addSwitch(name) {
  const input = Object.assign(document.createElement('input'), { type: 'checkbox', role: 'switch', checked: true });
  const label = Object.assign(document.createElement('label'), { className: 'row' });
  label.append(name, input);
  element('lights').append(label);
  return input;
}

/**
 * @param {string} name
 * @param {() => void} choose
 */
export function addView(name, choose) {
  const button = Object.assign(document.createElement('button'), { textContent: name });
  button.addEventListener('click', () => {
    for (const other of element('views').querySelectorAll('button')) other.ariaPressed = String(other === button);
    choose();
  });
  element('views').append(button);
  return button;
}

/** @param {number} hour */
export function showClock(hour) {
  const minutes = Math.round(60 * hour);
  element('clock').value = `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
}
